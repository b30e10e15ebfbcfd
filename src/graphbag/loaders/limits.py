"""The limits on input, each well above real use. docs/inputs.md lists them."""

FILE_BYTES = 2_000_000_000  # of one file, or of all that one archive expands to
EXPANSION_RATIO = 200  # of an archive, once it expands to more than
HARMLESS_BYTES = 100_000_000
ARCHIVE_MEMBERS = 2_000_000
NESTING = 100  # of XML elements, JSON values or GML lists
IMAGE_PIXELS = 120_000_000
GRAPH_SIZE = 1_000_000  # vertices plus edges of one graph
