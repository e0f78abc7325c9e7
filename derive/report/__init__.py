"""From verdicts to the terminal, JSON, HTML, LaTeX and figures."""
