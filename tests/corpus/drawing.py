"""PDF files with text at exact positions."""


def _drawn(x, y, text, size=10):
    if isinstance(text, str):
        return f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET"
    return f"0.5 w {x} {y} m {x + text} {y + size} l S"


def pdf(*pages, turned=False):
    """Each page is a list of (x, y, text) or (x, y, text, size), in Courier: a letter is 0.6 of the size wide.

    A width and height in place of the text draw a line.
    """
    fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>" + "/Rotate 90" * turned
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        content = "0 1 -1 0 800 0 cm " * turned + " ".join(_drawn(*item) for item in page)
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]{fonts}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def column(lines, x=50, y=700):
    return [(x, y - 12 * number, line) for number, line in enumerate(lines)]
