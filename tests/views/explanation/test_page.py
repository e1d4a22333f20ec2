"""The page, as a parser and as headless Chromium see it. Chromium opens local files only."""

import json
import os
import re
import shutil
import subprocess
from html import escape, unescape
from html.parser import HTMLParser

import pytest

import qdcc
from tests.views.drawing.samples import AWKWARD, OTHER_SCRIPTS, discourse_of, story_of

WORDS = [*AWKWARD, *OTHER_SCRIPTS, "</title><b>"]
CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)

# The page allows no script, so a page around it looks in.
PROBE = """<!DOCTYPE html><meta charset="utf-8"><iframe style="width:1000px;height:700px" srcdoc="PAGE"></iframe>
<pre id="seen"></pre><script>
onload = () => {
  const page = frames[0].document, all = query => [...page.querySelectorAll(query)];
  const within = (a, b) => a.left >= b.left && a.right <= b.right && a.top >= b.top && a.bottom <= b.bottom;
  const box = element => element.getBoundingClientRect();
  const boxed = all('#diagram text').filter(text => text.getAttribute('fill') == '#1f2328');
  const blocks = all('#diagram path[stroke]').filter(path => path.getAttribute('fill') != 'none').map(box);
  seen.textContent = JSON.stringify({
    title: page.title,
    sections: Object.fromEntries(all('section').map(section => [section.id, section.innerText])),
    drawn: all('#diagram text').map(text => text.textContent),
    boxed: boxed.length,
    spilt: boxed.filter(t => !blocks.some(b => b.height < 30 && within(box(t), b))).map(t => t.textContent),
    spheres: all('.sphere use').filter(outline => box(outline).width > 70).length,
    styled: frames[0].getComputedStyle(all('.cards')[0]).display,
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    scripts: page.scripts.length,
    loaded: frames[0].performance.getEntriesByType('resource').length,
  });
};
</script>"""


def explained(source):
    return qdcc.explain(qdcc.loads(source(WORDS)), random_weights=1, target="logical", level=0)


@pytest.mark.parametrize("source", [story_of, discourse_of])
def test_words_stay_text_and_nothing_is_fetched(source):
    tags, attributes, texts, parser = set(), [], [], HTMLParser()
    parser.handle_starttag = lambda tag, own: (tags.add(tag), attributes.extend(own))
    parser.handle_data = texts.append
    found = explained(source)
    parser.feed(found.html())
    assert not tags & {"script", "b", "link", "img", "iframe"}
    assert {value for name, value in attributes if name in ("href", "src")} == {"#sphere"}
    assert set(WORDS) <= set(texts)
    assert "The angles are random (seed 1)" in found.html()
    assert (
        unescape(re.fullmatch('(?s)<iframe sandbox srcdoc="([^"]*)"[^<]*</iframe>', found._repr_html_())[1])
        == found.html()
    )


@pytest.mark.skipif(CHROMIUM is None, reason="needs Chromium")
def test_in_chromium(tmp_path):
    found = explained(story_of)
    (probe := tmp_path / "probe.html").write_text(PROBE.replace("PAGE", escape(found.html())), "utf-8")
    flags = [
        *("--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-sync"),
        *("--disable-background-networking", "--disable-component-update", "--host-resolver-rules=MAP * ~NOTFOUND"),
        f"--user-data-dir={tmp_path / 'profile'}",
        *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),  # it will not start as root otherwise
    ]
    done = subprocess.run(
        [CHROMIUM, *flags, "--dump-dom", probe.as_uri()], capture_output=True, check=True, timeout=120
    )
    seen = json.loads(unescape(re.search('(?s)<pre id="seen">(.*?)</pre>', done.stdout.decode())[1]))

    assert seen["title"] == "<script>"
    assert set(WORDS) <= set(seen["drawn"])
    for section in ("answer", "sentences", "nouns", "words", "cost"):
        assert [word for word in WORDS if word not in seen["sections"][section]] == [], section
    assert seen["spheres"] == sum(map(len, found.nouns.values())) + len(found.rotations)
    assert seen["boxed"] > 3 * len(WORDS)
    wanted = {"spilt": [], "styled": "flex", "overflow": 0, "scripts": 0, "loaded": 0}
    assert {name: seen[name] for name in wanted} == wanted
