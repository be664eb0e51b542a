"""Small PDF and Word files, made on the spot."""

import io

import docx


def _line(text):
    level, _, raised = (part.encode("cp1252").hex() for part in text.partition("^"))
    return f"<{level}> Tj /F 6 Tf 4 Ts <{raised}> Tj /F 10 Tf 0 Ts T*"


def pdf(*pages, title="", page_entries="", trailer="", start="50 780 Td"):
    """Each page is a text, drawn line by line. The rest of a line after a ^ is small and raised."""
    font = "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>"
    kids = " ".join(f"{4 + 2 * number} 0 R" for number in range(len(pages)))
    objects = [
        "<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} >>",
        f"<< /Title ({title}) >>",
    ]
    for text in pages:
        lines = " ".join(map(_line, text.splitlines()))
        drawing = f"BT /F 10 Tf 12 TL {start} {lines} ET"
        objects += [
            f"<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Contents {len(objects) + 2} 0 R "
            f"/Resources << /Font << /F {font} >> >> {page_entries} >>",
            f"<< /Length {len(drawing)} >>\nstream\n{drawing}\nendstream",
        ]
    body, index = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, each in enumerate(objects, 1):
        index += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{each}\nendobj\n"
    end = f"trailer\n<< /Size {len(objects) + 1} /Root 1 0 R /Info 3 0 R {trailer} >>"
    return f"{body}{index}{end}\nstartxref\n{len(body)}\n%%EOF\n".encode()


def word(write):
    """`write` fills python-docx's document."""
    file, saved = docx.Document(), io.BytesIO()
    write(file)
    file.save(saved)
    return saved.getvalue()
