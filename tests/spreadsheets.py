"""Workbooks for the tests."""

from io import BytesIO

from openpyxl import Workbook


def workbook(**sheets):
    """The bytes of an xlsx file, from the rows of each sheet."""
    book, content = Workbook(), BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()
