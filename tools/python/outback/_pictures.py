"""A board that is drawn for a terminal, as HTML or as an image."""

import html
import re

import numpy as np
from numpy.typing import NDArray

from outback._extras import require

# For the terminal's colour codes, shades that can be read on a light or a dark page.
_COLOURS = {
    "1;31": "#e5484d",
    "1;32": "#30a46c",
    "1;94": "#3e8bff",
    "1;33": "#c99700",
    "36": "#12a594",
    "2": "#8b8d98",
}
_COLOURED = re.compile(r"\x1b\[([\d;]+)m(.*?)\x1b\[0m")


def as_html(picture: str) -> str:
    return _COLOURED.sub(
        lambda part: f'<b style="color:{_COLOURS[part[1]]}">{part[2]}</b>', html.escape(picture)
    )


def as_image(picture: str, first: str) -> NDArray[np.uint8]:
    """Its size goes by the game's first picture, so that every frame of a video has the same."""
    require("PIL", "the render mode rgb_array")
    from PIL import Image, ImageDraw, ImageFont

    width, height = 10, 16
    lines = first.splitlines()
    image = Image.new(
        "RGB", (width * 2 * (max(map(len, lines)) // 2 + 4), height * (len(lines) + 3)), "white"
    )
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(14)
    for row, line in enumerate(picture.splitlines(), 1):
        parts = ["", *_COLOURED.split(line)]  # a code and its text, plain text having no code
        cells = [
            (letter, _COLOURS[parts[index - 1]] if index % 3 == 0 else "black")
            for index, part in enumerate(parts)
            if index % 3 != 2
            for letter in part
        ]
        for column, (letter, colour) in enumerate(cells, 1):
            draw.text((width * column, height * row), letter, colour, font, anchor="mm")
    return np.array(image)
