"""Writes openpyxl.xlsx, which the tests read. Run it in this folder."""

import datetime as dt

import openpyxl

book = openpyxl.Workbook()
book.active.title = "Notes"
book.active.append(["The data is on the next sheet."])
sheet = book.create_sheet("Data")
sheet.append(["Visits"])
sheet.merge_cells("A1:H1")
sheet.append([])
sheet.append(["ward", "zip", "code", "share", "day", "at", "ok", "dose"])
sheet.append(["east", 123, "007", 0.125, dt.date(2024, 1, 31), dt.time(9, 30), True, 0.1])
sheet.append([None, 45678, "12", 0.5, dt.datetime(2024, 2, 1, 18, 0, 5), dt.time(17, 0), False, "#DIV/0!"])
sheet.append(["west", 9, "1.50", 1, dt.date(1900, 1, 1), None, True, "=H4*2"])
sheet.merge_cells("A4:A5")
for row in (4, 5, 6):
    sheet.cell(row, 2).number_format = "00000"
    sheet.cell(row, 4).number_format = "0.0%"
    sheet.cell(row, 8).number_format = '[Red]0.0 "mg per day"'
old = book.create_sheet("Old")
old.append(["a", "b"])
old.append([1, 2])
old.sheet_state = "hidden"
book.properties.creator = None
book.save("openpyxl.xlsx")
