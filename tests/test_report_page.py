"""The page of `check --report`: its pictures, and what Chromium makes of it."""

import html
import json
import os
import re
import shutil
import subprocess
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import numpy as np
import pytest
from every_case import CASES

from bakehouse.bakers import BAKERS
from bakehouse.core.findings import Finding
from bakehouse.core.images import read_image
from bakehouse.pipeline.check import check_bake
from bakehouse.pipeline.record import read_bake
from bakehouse.pipeline.reports.checked import Checked, Picture, failures_first
from bakehouse.pipeline.reports.page import OPENED, page_bytes
from bakehouse.pipeline.reports.pictures import UNDRAWN, icon_and_pictures
from bakehouse.pipeline.reports.thumbnails import TEXTURE, jpeg, thumbnail

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = (
    *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
)
NAME = "<img src=x onerror=\"document.title='ran'\"></details><b>&amp; '나무'"
USER = """<meta charset="utf-8"><iframe src="index.html" width="1200" height="900"></iframe><pre></pre><script>
onload = async () => {
  const page = frames[0].document, all = (what) => [...page.querySelectorAll(what)], form = page.forms[0];
  const shown = () => all("main > *").filter((row) => row.checkVisibility())
    .map((row) => row.querySelector(".name").textContent);
  const set = (name, value) => {
    form.elements[name].value = value;
    form.elements[name].dispatchEvent(new Event("input", { bubbles: true }));
    return shown();
  };
  const seen = { title: page.title, names: shown(), opened: all("details[open]").length, bold: all("b").length };
  seen.colors = [0, 999].map((row) => getComputedStyle(all(".state")[row]).color);
  seen.texts = all("main > :first-child :is(.folder, .tag, th, td, figcaption)").map((each) => each.textContent);
  seen.failed = set("state", "failed").length;
  set("state", "");
  seen.hlods = set("kind", "hlod").length;
  set("kind", "");
  seen.found = set("words", "ROCK_0777");
  const row = all("main > *").find((each) => each.checkVisibility()), image = row.querySelector("figure img");
  seen.folded = !image.checkVisibility();
  row.querySelector("summary").click();
  seen.unfolded = image.checkVisibility();
  image.loading = "eager";
  seen.width = image.naturalWidth || await new Promise((done) => image.onload = () => done(image.naturalWidth));
  seen.overflows = page.documentElement.scrollWidth > page.documentElement.clientWidth;
  document.querySelector("pre").textContent = JSON.stringify(seen);
};
</script>"""


def thousand():
    """Every fiftieth fails."""
    picture = jpeg(thumbnail(np.random.default_rng(0).integers(256, size=(8, 8, 3), dtype=np.uint8)))
    results = [
        Checked(
            Path(f"rock_{number:04}"),
            f"rock_{number:04}",
            ("hlod", "impostor")[number % 2],
            "gltf",
            tuple(Finding(f"finding {each}", bool(number % 50 or each), "a detail") for each in range(15)),
            pictures=(Picture("color", picture, is_texture=True),) * 6,
            icon=picture,
        )
        for number in range(1, 1000)
    ]
    odd = Checked(Path(f"{NAME}"), NAME, NAME, NAME, (Finding(NAME, False, NAME),), NAME, 0, (Picture(NAME, picture),))
    return failures_first([*results, odd])


@pytest.mark.slow
@pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")
def test_a_thousand_bakes_in_chromium(tmp_path):
    (tmp_path / "index.html").write_bytes(page_bytes(thousand()))
    (tmp_path / "user.html").write_text(USER, "utf-8")
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        words = [
            CHROMIUM,
            *FLAGS,
            f"--user-data-dir={tmp_path / 'profile'}",
            "--virtual-time-budget=5000",
            "--dump-dom",
        ]
        address = f"http://127.0.0.1:{server.server_port}/user.html"
        done = subprocess.run([*words, address], capture_output=True, encoding="utf-8", timeout=120, check=True)
        server.shutdown()
    seen = json.loads(html.unescape(re.search(r"<pre>(.*?)</pre>", done.stdout)[1]))
    assert set(asked) - {"/favicon.ico"} == {"/user.html", "/index.html"}
    assert seen["title"] == "Bakehouse: 20 of 1,000 bakes failed" and not seen["bold"] and not seen["overflows"]
    assert seen["names"][:21] == [NAME, *(f"rock_{number:04}" for number in (*range(50, 1000, 50), 1))]
    assert set(seen["texts"]) == {NAME, "✗"} and seen["colors"] == ["rgb(184, 41, 31)", "rgb(29, 122, 70)"]
    assert (len(seen["names"]), seen["opened"], seen["failed"], seen["hlods"]) == (1000, OPENED, 20, 499)
    assert seen["found"] == ["rock_0777"] and seen["folded"] and seen["unfolded"] and seen["width"] == TEXTURE


def test_names_are_escaped_and_nothing_is_loaded():
    page = page_bytes([replace(thousand()[0], name=NAME + "\udcff")]).decode()
    assert "<b>" not in page and 'onerror="' not in page and "\\udcff" in page
    assert all(address.startswith("data:") for address in re.findall(r'(?:src|href)="([^"]*)', page))


def test_a_thumbnail_is_the_mean_of_its_texels_and_a_table_stays_sharp():
    stripes = np.zeros((TEXTURE, 2 * TEXTURE, 1), np.uint16)
    stripes[:, ::2] = 65535
    assert thumbnail(stripes).shape == (TEXTURE // 2, TEXTURE, 3) and np.allclose(thumbnail(stripes), 0.5)
    table = thumbnail(np.float16([[[-4], [0]], [[0], [12]]]))
    assert np.array_equal(table[..., 0], np.kron([[0, 0.25], [0.25, 1]], np.ones((TEXTURE // 2,) * 2)))


@pytest.mark.slow
@pytest.mark.parametrize("kind", sorted({case.kind for case in CASES.values()}))
def test_each_kind_is_drawn_and_has_its_error_measured(kind, tmp_path):
    """What stands in for its source must look like Cycles' picture of that."""
    bake, shown = next(case for case in CASES.values() if case.kind == kind).baked(tmp_path, "unreal"), []
    findings = check_bake(
        read_bake(bake.folder), viewer=lambda *both: shown.extend(icon_and_pictures(kind, *both)[1])
    ).findings
    measured, error = {each.name: each.measured for each in findings}, BAKERS[kind].error
    assert not error or error.of(measured[error.finding]) >= 0
    views = {}
    for each in (each for each in shown if not each.is_texture):
        (tmp_path / "view.jpg").write_bytes(each.jpeg)
        views[each.caption.partition(",")[0]] = read_image(tmp_path / "view.jpg") / 255
    assert shown and UNDRAWN not in views and all(each.std(axis=1).mean() > 0.002 for each in views.values())
    if kind in ("impostor", "last-lod", "hlod"):
        assert abs(views["mesh"] - views["source"]).mean() < 0.5 * abs(views["mesh"][:, ::-1] - views["source"]).mean()
