"""What the Plotly charts of all pages share. The colors read on light and on dark."""

from typing import Any

Figure = dict[str, Any]

COLORS = ["#e08a00", "#2f86d9", "#0aa37a", "#cc6fa6"]
SYMBOLS = {"circle": "●", "square": "■", "diamond": "◆", "triangle-up": "▲"}
GRAY = "#8791a5"
GRID = "rgba(135,145,165,0.25)"

CONFIG = {"displayModeBar": False, "showSendToCloud": False}
