"""Reads the films and the plots of a report."""

import base64
import json
import pathlib
import re
import shutil
import subprocess
import zlib

import numpy as np

BROWSER = shutil.which("chromium")


def read_page():
    page = pathlib.Path("page.html").read_text()
    assert page.endswith("</html>\n")
    assert not re.search(r"<link|src=|href=|url\(|@import|fetch\(|https?:", page)
    return page


def film_of(page):
    return json.loads(re.search(r"<script id='film'[^>]*>(.*?)</script>", page)[1])


def unpack(text, kind):
    return np.frombuffer(zlib.decompress(base64.b64decode(text)), kind)


def panel_of(page, title):
    return re.search(rf"<strong>{title}</strong>(?: \(|</fig).*?</figure>", page, re.S)[0]


def values_along(panel, path):
    """The times and values of a path's points, read off the panel's own labels."""
    points = np.array(re.findall(r"[ML]([\d.]+) ([\d.]+)", path), float)
    across = np.array(re.findall(r"d='M(\d+) \d+v\d+'/><text[^>]*>(.*?)<", panel), float)
    down = np.array(re.findall(r"d='M\d+ (\d+)h\d+'/><text[^>]*>(.*?)<", panel), float)[::-1]
    return np.interp(points[:, 0], *across.T), np.interp(points[:, 1], *down.T)


def lines_of(panel):
    paths = re.findall(r"linejoin.*? d='(.*?)'", panel)
    return [values_along(panel, path) for path in reversed(paths)]


def assert_close(drawn, wanted, span):
    assert np.allclose(drawn, wanted, rtol=0, atol=0.02 * span), (drawn, wanted)


def rings_of(panel):
    return values_along(panel, re.search(r"class='observed'.*? d='(.*?)'", panel)[1])


def drawn_by(page, steer):
    """What the script `steer`, which follows the page, logs in JSON between two words "drawn"."""
    pathlib.Path("steered.html").write_text(page + steer)
    options = (
        "--headless --no-sandbox --disable-gpu --disable-background-networking --user-data-dir=user"
        " --enable-logging=stderr --virtual-time-budget=5000 --screenshot=page.png steered.html"
    )
    log = subprocess.run([BROWSER, *options.split()], capture_output=True, text=True, timeout=120)
    return json.loads(re.search("drawn (.*) drawn", log.stderr)[1])
