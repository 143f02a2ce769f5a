"""A converter may take a picture or a recording for an earlier result. Undo has it all the same."""

import pytest


@pytest.mark.parametrize(
    ("command", "path"),
    [
        ("magick a.png b.png", "b.png"),
        ("magick a.pdf page.png", "page-0.png"),
        ("ffmpeg -y -i a.mp4 frame%03d.png", "frame001.png"),
        ("pandoc README.md -o guide.pdf", "guide.pdf"),
        ("pdflatex paper.tex", "paper.log"),
        ("agent-browser screenshot page.png", "page.png"),
    ],
)
def test_an_untracked_file_that_it_overwrites_comes_back(box, agent, undo, command, path):
    box.write(path, "the only copy")
    agent.run(command, really=f"echo new > {path}")
    assert undo("--yes").status == 0
    assert (box.project / path).read_text() == "the only copy"
