import io

import numpy as np
import pytest
from PIL import Image

import graphbag
from graphbag.loaders import limits
from samples import picture, png, structure


@pytest.fixture(scope="module")
def album(tmp_path_factory):
    folder = tmp_path_factory.mktemp("album")
    for number in range(16):
        path = folder / ("striped" if number % 2 else "plain") / f"{number:02}.png"
        path.parent.mkdir(exist_ok=True)
        picture(number, striped=number % 2).save(path)
    return folder, graphbag.read(folder, positive="striped")


def test_an_image_is_a_bag_of_regions(album):
    data = album[1]
    assert data.bags.sizes.tolist() == [4] * 16
    assert data.labels.tolist() == ["unlabeled"] * 8 + ["positive"] * 8
    assert (data.bag_ids[0], data.ids[1]) == ("plain/00.png", "plain/00.png#2")
    assert sorted(data.bags[0].vertex_ids) == list(range(1, len(data.bags[0].vertices) + 1))


def test_the_same_picture_however_it_is_saved(album, write):
    grey = picture(0, striped=True).convert("L")
    exif, turned = Image.Exif(), io.BytesIO()
    exif[0x0112] = 6
    grey.rotate(90, expand=True).save(turned, "PNG", exif=exif)
    deep = Image.fromarray(np.asarray(grey).astype(np.uint16) * 257)
    saved = [
        png(grey.convert("RGB")),
        png(grey),
        png(grey.convert("RGBA")),
        png(deep),
        turned.getvalue(),
    ]
    first, *others = (
        structure(graphbag.read(write("a.png", x), like=album[1]).graphs) for x in saved
    )
    assert others == [first] * 4


def test_extreme_sizes_and_transparency(write):
    write("a/dot.png", png(Image.new("RGBA", (1, 1))))
    folder = write("a/line.png", png(Image.new("P", (5000, 2)))).parent
    assert len(graphbag.read(folder).bags) == len(graphbag.read(folder, colours="rgb").bags) == 2


def test_labels_from_a_table(album, write):
    table = write(
        "labels.csv",
        "File,label\n01.png,positive\nC:\\photos\\plain\\02.png,negative\n03,positive\n",
    )
    data = graphbag.read(album[0], bags=table)
    assert {
        bag: x for bag, x in zip(data.bag_ids, data.labels, strict=True) if x != "unlabeled"
    } == {
        "striped/01.png": "positive",
        "plain/02.png": "negative",
        "striped/03.png": "positive",
    }


def test_a_second_load_like_the_first_scores_the_same(album, store, name):
    folder, data = album
    store.load(data, name, expand=False)
    store.train(name, f"{name}-m")
    model = store.model(f"{name}-m")
    store.load(folder / "striped", f"{name}-new", like=f"{name}-m", expand=False)
    scores = store.predict(f"{name}-m", f"{name}-new").sort_values("bag")["score"]
    assert scores.to_numpy() == pytest.approx(model.decision_function(data.bags[8:]))
    with pytest.raises(graphbag.InputError, match="--like"):
        model.predict(graphbag.read(folder / "striped").bags)


def test_bad_images(write, monkeypatch):
    write("a/good.png", png(picture(0)))
    folder = write("a/cut.png", png(picture(1))[:300]).parent
    with pytest.raises(graphbag.InputError, match=r"cut.png: the image is damaged"):
        graphbag.read(folder)
    assert graphbag.read(folder, skip_invalid=True).bag_ids.tolist() == ["good.png"]
    monkeypatch.setattr(limits, "IMAGE_PIXELS", 100)
    with pytest.raises(graphbag.InputError, match="limit of 100 pixels"):
        graphbag.read(folder / "good.png")
