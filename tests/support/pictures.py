"""Puts screenshots together for the manual."""

from PIL import Image


def side_by_side(pictures, gap):
    size = sum(picture.width + gap for picture in pictures) - gap, max(each.height for each in pictures)
    sheet, left = Image.new("RGBA", size), 0
    for picture in pictures:
        sheet.paste(picture, (left, 0))
        left += picture.width + gap
    return sheet
