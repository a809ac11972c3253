"""The same articles in each office format: how many of the plain text's facts each gives, and how many others.

    python -m benchmarks.saved_as CORPUS --out FOLDER [--articles 200] [--seed 1]

It needs LibreOffice Writer (`soffice`) with English hyphenation. Files that are already in FOLDER are not made again.
"""

import argparse
import random
import subprocess
import tempfile
from pathlib import Path
from xml.sax.saxutils import escape

from benchmarks.readers import batches
from benchmarks.written_as import as_message
from harvest.matching.matcher import Matcher
from harvest.matching.matches import find_matches
from harvest.relations.relation import THRESHOLD, shipped_relations
from harvest.text.model import shipped_model

CONVERTED = ("pdf", "docx", "odt", "epub")
KINDS = (*CONVERTED, "eml")

_NAMESPACES = " ".join(
    f'xmlns:{prefix}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
    for prefix, name in {"office": "office", "style": "style", "text": "text", "fo": "xsl-fo-compatible"}.items()
)
# Two justified, hyphenated columns on a small page, so that most articles run over several pages.
_FLAT_ODT = f"""<?xml version="1.0" encoding="UTF-8"?>
<office:document {_NAMESPACES} office:version="1.2" office:mimetype="application/vnd.oasis.opendocument.text">
<office:styles><style:style style:name="Body" style:family="paragraph">
<style:paragraph-properties fo:text-align="justify" fo:margin-bottom="1.5mm"/>
<style:text-properties fo:font-size="10pt" fo:language="en" fo:country="US" fo:hyphenate="true"/></style:style>
<style:style style:name="Margin" style:family="paragraph"><style:text-properties fo:font-size="10pt"/></style:style>
</office:styles><office:automatic-styles><style:page-layout style:name="Layout">
<style:page-layout-properties fo:page-width="17cm" fo:page-height="16cm" fo:margin="1.5cm">
<style:columns fo:column-count="2" fo:column-gap="6mm"/></style:page-layout-properties>
<style:header-style><style:header-footer-properties fo:margin-bottom="5mm"/></style:header-style>
<style:footer-style><style:header-footer-properties fo:margin-top="5mm"/></style:footer-style>
</style:page-layout></office:automatic-styles>
<office:master-styles><style:master-page style:name="Standard" style:page-layout-name="Layout">
<style:header><text:p text:style-name="Margin">The Harbour Review of Reference Works</text:p></style:header>
<style:footer><text:p text:style-name="Margin">Eastgate Press, page <text:page-number/></text:p></style:footer>
</style:master-page></office:master-styles><office:body><office:text>%s</office:text></office:body></office:document>"""


def convert(texts: dict[str, str], kind: str, folder: Path) -> None:
    """One LibreOffice process writes them all."""
    with tempfile.TemporaryDirectory() as scratch:
        for name, text in texts.items():
            body = "".join(f'<text:p text:style-name="Body">{escape(line)}</text:p>' for line in text.split("\n"))
            Path(scratch, f"{name}.fodt").write_text(_FLAT_ODT % body, "utf-8")
        command = ["soffice", f"-env:UserInstallation=file://{scratch}/profile", "--headless", "--convert-to", kind]
        subprocess.run([*command, "--outdir", folder, *Path(scratch).glob("*.fodt")], check=True, capture_output=True)


def write(texts: list[str], kind: str, folder: Path) -> None:
    folder.mkdir(parents=True)
    if kind in CONVERTED:
        convert({str(number): text for number, text in enumerate(texts)}, kind, folder)
        return
    for number, text in enumerate(texts):
        content = bytes(as_message(text, number)) if kind == "eml" else text.encode()
        (folder / f"{number}.{kind}").write_bytes(content)


def facts(folder: Path, matcher: Matcher) -> set[tuple[str, ...]]:
    found = set()
    for batch in batches(folder):
        for match in find_matches(batch, matcher, shipped_model(), THRESHOLD).to_pylist():
            article = match["document"].partition(".")[0].partition("@")[0]
            found.add((article, match["subject"], match["relation"], match["object"]))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", type=Path)
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--articles", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--differences", action="store_true", help="list the facts that are lost or gained")
    arguments = parser.parse_args()
    texts = [text for batch in batches(arguments.corpus) for text in batch["text"].to_pylist() if text]
    texts = random.Random(arguments.seed).sample(texts, arguments.articles)
    for kind in ("txt", *KINDS):
        if not (arguments.out / kind).exists():
            write(texts, kind, arguments.out / kind)
    matcher = Matcher(shipped_relations(), shipped_model().lexicon)
    plain = facts(arguments.out / "txt", matcher)
    print(f"{len(plain)} facts in {len(texts)} articles as plain text")
    for kind in KINDS:
        found = facts(arguments.out / kind, matcher)
        kept, others = len(found & plain) / len(plain), len(found - plain) / len(plain)
        print(f"{kind:6}{kept:8.1%} of them, and {others:.1%} as many others", flush=True)
        for fact in sorted(found ^ plain) if arguments.differences else ():
            print("   ", "lost" if fact in plain else "other", *fact, sep=" | ")


if __name__ == "__main__":
    main()
