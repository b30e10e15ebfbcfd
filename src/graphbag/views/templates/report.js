// The ranking: search, sorting, and each row's explanation. Users' text only ever goes in as text.
const PAGE = 15;
const byId = (id) => document.getElementById(id);
const rows = JSON.parse(byId("rows").textContent);
const subgraphs = JSON.parse(byId("subgraphs").textContent);
const headers = [...document.querySelectorAll("#ranking th")];
const collator = new Intl.Collator(undefined, { numeric: true });
const order = rows.map((_, number) => number);
let shown = PAGE;

function add(parent, tag, text = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }));
}

function cellText(value, column) {
  return typeof value === "number" && column > 0 ? value.toFixed(3) : String(value ?? "");
}

function explain(number) {
  const row = rows[number], details = byId("details"), drawn = byId(`row-${number}`);
  byId("name").textContent = row[1];
  details.replaceChildren(...(drawn ? [drawn.content.cloneNode(true)] : []));
  if (!details.querySelector("table")) {
    const table = add(details, "table");
    const line = (name, value) => {
      const tr = add(table, "tr");
      add(tr, "th", name);
      add(tr, "td", value);
    };
    headers.forEach((header, column) => line(header.textContent, cellText(row[column], column)));
    for (let i = headers.length; i < row.length; i += 2) {
      line(`adds ${row[i + 1].toFixed(3)}`, subgraphs[row[i]]);
    }
  }
  document.querySelector("dialog").showModal();
}

function draw() {
  const wanted = byId("search").value.toLowerCase();
  const matches = (cell) => typeof cell === "string" && cell.toLowerCase().includes(wanted);
  const found = order.filter((number) => rows[number].some(matches));
  const body = document.querySelector("#ranking tbody");
  body.replaceChildren();
  for (const number of found.slice(0, shown)) {
    const tr = add(body, "tr");
    headers.forEach((_, column) => {
      const text = cellText(rows[number][column], column);
      if (column !== 1) return add(tr, "td", text);
      Object.assign(add(add(tr, "td"), "button", text), { className: "plain", onclick: () => explain(number) });
    });
  }
  byId("count").textContent = `${Math.min(shown, found.length)} of ${found.length} shown`;
  byId("more").hidden = found.length <= shown;
}

headers.forEach((header, column) => {
  header.firstChild.onclick = () => {
    const sign = header.ariaSort === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.ariaSort = sign > 0 ? "ascending" : "descending";
    const compare = (a, b) => (typeof a === "number" ? a - b : collator.compare(a ?? "", b ?? ""));
    order.sort((a, b) => sign * compare(rows[a][column], rows[b][column]) || a - b);
    draw();
  };
});
byId("search").oninput = draw;
byId("more").onclick = () => {
  shown *= 4;
  draw();
};
draw();
