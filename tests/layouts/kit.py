"""Live scripts and notebooks, as their editors save them."""

import json

from tests.grading.kit import zipped

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'


def paragraph(style, text):
    run = f"<w:r><w:t><![CDATA[{text}]]></w:t></w:r>"
    return f'<w:p><w:pPr><w:pStyle w:val="{style}"/></w:pPr>{run}</w:p>'


def document(body):
    return f"<w:document {WORD}><w:body>{body}</w:body></w:document>"


def live_script(*codes):
    body = "".join(paragraph("text", "Prose, x = 1.") + paragraph("code", code) for code in codes)
    return zipped({"matlab/document.xml": document(body)})


def notebook(*codes, language="octave"):
    """Its first cell is prose, so the code starts at cell 2."""
    cells = [{"cell_type": "code", "source": code.splitlines(True)} for code in codes]
    prose = {"cell_type": "markdown", "source": "In Octave, x = 1."}
    kernel = {"name": language, "language": language}
    return json.dumps({"cells": [prose, *cells], "metadata": {"kernelspec": kernel}})


def function(name, body, outputs="y"):
    return f"function {outputs} = {name}(x)\n  {body}\nend\n"
