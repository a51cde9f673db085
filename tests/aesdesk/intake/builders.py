"""Small files of each kind, built the way their programs write them."""

import io
import zipfile

from openpyxl import Workbook

_ODF = " ".join(
    f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"'
    for n in ("office", "text", "table")
)


def zipped(members):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return data.getvalue()


def docx(body):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    document = f"<w:document {namespace}><w:body>{body}</w:body></w:document>"
    return zipped({"[Content_Types].xml": "<Types/>", "word/document.xml": document})


def paragraphs(text):
    return "".join(f"<w:p><w:r><w:t>{part}</w:t></w:r></w:p>" for part in text.split("\n\n"))


def open_document(kind, body):
    content = (
        "<office:document-content "
        f"{_ODF}><office:body>{body}</office:body></office:document-content>"
    )
    return zipped(
        {"mimetype": f"application/vnd.oasis.opendocument.{kind}", "content.xml": content}
    )


def ods(rows):
    def cell(text):
        lines = "".join(f"<text:p>{line}</text:p>" for line in text.split("\n"))
        return f"<table:table-cell>{lines}</table:table-cell>"

    padding = '<table:table-cell table:number-columns-repeated="16000"/>'
    body = "".join(
        f"<table:table-row>{''.join(map(cell, row))}{padding}</table:table-row>" for row in rows
    )
    body += f'<table:table-row table:number-rows-repeated="1048000">{padding}</table:table-row>'
    return open_document("spreadsheet", f'<table:table table:name="Work">{body}</table:table>')


def xlsx(**sheets):
    """Digit strings are stored as numbers that are shown with their zeros."""
    workbook = Workbook()
    workbook.remove(workbook.active)
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for at, row in enumerate(rows, 1):
            for column, text in enumerate(row, 1):
                cell = sheet.cell(at, column, int(text) if text.isdigit() else text)
                cell.number_format = "0" * len(text) if text.isdigit() else "General"
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def xls(rows):
    import xlwt

    sheet = (workbook := xlwt.Workbook()).add_sheet("Work")
    for at, row in enumerate(rows):
        for column, text in enumerate(row):
            style = xlwt.easyxf(num_format_str="0" * len(text) if text.isdigit() else "General")
            sheet.write(at, column, int(text) if text.isdigit() else text, style)
    workbook.save(data := io.BytesIO())
    return data.getvalue()


def pdf(lines, password=None):
    """An empty line is a gap between paragraphs. No lines at all is what a scan looks like."""
    from pypdf import PdfWriter
    from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

    def named(**entries):
        return DictionaryObject({NameObject(f"/{key}"): value for key, value in entries.items()})

    page = (writer := PdfWriter()).add_blank_page(595, 842)
    font = named(
        Type=NameObject("/Font"), Subtype=NameObject("/Type1"), BaseFont=NameObject("/Helvetica")
    )
    page[NameObject("/Resources")] = named(Font=named(F1=font))
    drawn = [
        f"BT /F1 12 Tf 70 {780 - 15 * at} Td ({line}) Tj ET"
        for at, line in enumerate(lines)
        if line
    ]
    (stream := DecodedStreamObject()).set_data("\n".join(drawn).encode())
    page.replace_contents(stream)
    if password:
        writer.encrypt(password)
    writer.write(data := io.BytesIO())
    return data.getvalue()
