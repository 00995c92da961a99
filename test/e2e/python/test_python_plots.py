"""Plots come back as PNG without being asked for."""

import base64
import io
import random

import pytest
from PIL import Image

PYPLOT = "import matplotlib.pyplot as plt\n"
WITHOUT_PILLOW = "import sys\nsys.modules['PIL'] = None\n"


def picture(reply):
    (data,) = reply.plots(1).images
    image = Image.open(io.BytesIO(data))
    assert len(data) <= 3_000_000 and max(image.size) <= 2000
    return image


def cell_showing(image):
    output = io.BytesIO()
    image.save(output, "PNG")
    text = base64.b64encode(output.getvalue()).decode()
    return f"class P:\n    def _repr_png_(self): return {text!r}\nP()"


def test_a_figure_comes_once_for_each_change(client):
    client.python(PYPLOT + "fig, ax = plt.subplots()\nax.plot([1, 2])\nfig").plots(1)
    client.python("1").plots(0)
    client.python("ax.set_title('a'); ax.set_xlabel('b'); fig.canvas.draw()").plots(1)
    client.python(
        "import os, tempfile\npath = tempfile.mkdtemp() + '/a.pdf'\n"
        "plt.savefig(path)\nopen(path, 'rb').read(4)"
    ).plots(0).has("%PDF")
    client.python("fig").plots(1)
    client.python("plt.figure(); plt.plot([1]); plt.figure(); plt.plot([2]); 1 / 0").plots(2)
    client.python("plt.figure(); plt.plot([1]); plt.close(); plt.figure(); None").plots(0)


def test_show_keeps_images_in_order_and_starts_a_new_figure(client):
    # Apart, because a slow import says that it is building a font cache.
    client.python("import matplotlib\nmatplotlib.use('Agg')\n" + PYPLOT)
    reply = client.python(
        "for n in (1, 2):\n"
        "    print(n); (line,) = plt.plot([0, n]); plt.show()\nprint(len(line.axes.lines))"
    )
    assert [part["type"] for part in reply.content] == ["text", "image"] * 2 + ["text"]
    assert reply.text.split() == ["1", "2", "1"]
    client.python("line.axes.set_title('later')").plots(1)


def test_a_figure_that_cannot_be_drawn_fails_once(client):
    client.python(PYPLOT + "plt.title('$\\\\nope$')").has("ValueError").lacks("_sandcell")
    assert client.python("6 * 7").text.strip() == "42"


def test_seaborn_and_pandas_plots_are_shown(client):
    client.python("import seaborn\nseaborn.displot([1, 2, 2])").plots(1)
    client.python("import pandas\npandas.DataFrame({'a': [1, 2]}).plot()").plots(1)


def test_children_can_use_matplotlib(client):
    client.python(
        PYPLOT + "import subprocess, sys\n"
        f"subprocess.run([sys.executable, '-c', {PYPLOT + 'plt.plot([1])'!r}]).returncode"
    ).plots(0).has("0").lacks("Traceback")


def test_large_images_are_scaled(client):
    picture(client.python(PYPLOT + "plt.figure(figsize=(60, 9), dpi=300); plt.plot([1]); None"))
    client.python("import os\nfrom PIL import Image")
    assert picture(client.python("Image.new('CMYK', (4000, 1000))")).size == (2000, 500)
    picture(client.python("Image.frombytes('RGB', (1200, 1200), os.urandom(4_320_000)).show()"))
    assert picture(client.python(cell_showing(Image.new("L", (10, 4000))))).size == (5, 2000)


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB", "RGBA"])
def test_scaling_without_pillow_keeps_the_pixels(client, mode):
    noise = Image.frombytes("RGB", (300, 4), random.Random(1).randbytes(3600))
    image = noise.resize((2101, 21)).convert(mode)
    small = picture(client.python(WITHOUT_PILLOW + cell_showing(image))).convert("RGBA")
    image = image.convert("RGBA")
    assert small.size == (1051, 11)
    points = [(x, y) for x in range(1051) for y in range(11)]
    assert all(small.getpixel((x, y)) == image.getpixel((2 * x, 2 * y)) for x, y in points)


def test_a_heavy_image_is_scaled_without_pillow(console):
    picture(
        console.python(
            WITHOUT_PILLOW + "import os, struct, zlib\n"
            "word = struct.Struct('>I').pack\n"
            "def chunk(data): return word(len(data) - 4) + data + word(zlib.crc32(data))\n"
            "rows = b''.join(b'\\0' + os.urandom(3600) for _ in range(1200))\n"
            "head = chunk(b'IHDR' + struct.pack('>IIBBBBB', 1200, 1200, 8, 2, 0, 0, 0))\n"
            "data = b'\\x89PNG\\r\\n\\x1a\\n' + head + chunk(b'IDAT' + zlib.compress(rows, 0))\n"
            "class P:\n    def _repr_png_(self): return data + chunk(b'IEND'), {}\nP()"
        )
    ).load()


def test_a_value_without_a_usable_png_is_shown_as_text(console):
    for body in ("None", "b'junk'", "1 / 0"):
        cell = f"class P:\n    def _repr_png_(self): return {body}\nP()"
        console.python(cell).plots(0).has("<__main__.P object")
    console.python("P").plots(0).has("<class")
