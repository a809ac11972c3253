"""PDF files with text at exact positions."""


def pdf(*pages, turned=False):
    """Each page is a list of (x, y, text) or (x, y, text, size), in Courier: a letter is 0.6 of the size wide."""
    fonts = "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Courier>>>>>>" + "/Rotate 90" * turned
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        drawn = [f"BT /F {size[0] if size else 10} Tf {x} {y} Td ({text}) Tj ET" for x, y, text, *size in page]
        content = "0 1 -1 0 800 0 cm " * turned + " ".join(drawn)
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 800 800]{fonts}/Contents {len(objects) + 2} 0 R>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    body = "".join(f"{number} 0 obj\n{content}\nendobj\n" for number, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF"


def column(lines, x=50, y=700):
    return [(x, y - 12 * number, line) for number, line in enumerate(lines)]
