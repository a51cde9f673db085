from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QRectF, QSizeF
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QPageLayout,
    QPageSize,
    QPainter,
    QPalette,
    QPdfWriter,
    QTextDocument,
)

from aesdesk.reports.saving import replacing
from trainer.job import Job


def write_pdf(path: Path, parts: Sequence[str], job: Job) -> None:
    """Each part is HTML and starts a new page, so no page is shared by two pupils."""
    buffer = QBuffer()  # Qt does not report a failed write, so it never writes the file itself
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setResolution(96)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(18, 18, 18, 18), QPageLayout.Unit.Millimeter)
    with QPainter(writer) as painter:
        for done, html in enumerate(parts):
            job.check()
            job.progress(done, len(parts), "Writing")
            if done:
                writer.newPage()
            _paint(html, painter, writer)
    with replacing(path) as draft:
        draft.write_bytes(buffer.data().data())


def _paint(html: str, painter: QPainter, writer: QPdfWriter) -> None:
    document, width, height = QTextDocument(), writer.width(), writer.height()
    document.documentLayout().setPaintDevice(writer)
    document.setDefaultFont(QFont(QFont().family(), 10))
    document.setHtml(html)
    document.setPageSize(QSizeF(width, height))
    context, palette = QAbstractTextDocumentLayout.PaintContext(), QPalette()
    palette.setColor(QPalette.ColorRole.Text, QColor("black"))  # also when the window is dark
    context.palette = palette
    for page in range(document.pageCount()):
        if page:
            writer.newPage()
        context.clip = QRectF(0, page * height, width, height)
        painter.save()
        painter.translate(0, -page * height)
        painter.setClipRect(context.clip)
        document.documentLayout().draw(painter, context)
        painter.restore()
