"""A chapter like a real one, and how long `derive lsp` takes to answer an edit to it. speed.py reports these."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

# Eight displays, with the prose, definitions and unjudged lines that lie between the steps of real notes.
# Its number makes each copy a different problem.
TOPIC = r"""## Model NUMBER

We observe $n$ examples. Let $X \in \mathbb{R}^{n \times d}$ hold one in each row, let $y \in \mathbb{R}^n$ be the
targets and $w \in \mathbb{R}^d$ the weights. With a penalty $\lambda > 0$, define the loss

$$J(w) = \|Xw - y\|^2 + NUMBER \lambda \|w\|^2.$$

The first term rewards fit, and the second keeps $w$ small. Expanding and differentiating,

$$
\begin{aligned}
\nabla_w J(w) &= \nabla_w \left(w^T X^T X w - 2 y^T X w + y^T y + NUMBER \lambda w^T w\right) \\
&= 2 X^T X w - 2 X^T y + 2 \cdot NUMBER \lambda w.
\end{aligned}
$$

Gradient descent with a step size $\eta$ repeats the update

$$w \leftarrow w - \eta \nabla_w J(w),$$

which costs $O(nd)$ a step. For labels $t \in \{0, 1\}$ we pass a score $z \in \mathbb{R}$ through the sigmoid

$$\sigma(z) = \frac{1}{1 + e^{-z}},$$

whose slope has a convenient form:

$$\frac{d}{dz} NUMBER \sigma(z) = \frac{NUMBER e^{-z}}{(1 + e^{-z})^2} = NUMBER \sigma(z) (1 - \sigma(z)).$$

### The noise

Suppose that each measurement is drawn as

$$u \sim \mathcal{N}(\mu, s^2),$$

where $\mu$ is unknown and $s > 0$. Its error about NUMBER splits into a variance and a squared bias:

$$\mathbb{E}[(u - NUMBER)^2] = \mathbb{E}[u^2] - 2 \cdot NUMBER \mathbb{E}[u] + NUMBER^2 = s^2 + (\mu - NUMBER)^2.$$

In practice we choose the penalty on held-out data, as

$$\lambda^* = \arg\min_{\lambda \in \Lambda} \mathrm{err}_{\mathrm{val}}(\lambda).$$
"""
ERROR = 1


def chapter() -> str:
    return "\n".join(TOPIC.replace("NUMBER", str(number)) for number in range(2, 12))


def edit_latency(path: Path, repeat: int) -> tuple[float, float]:
    """The median seconds from a wrong sign in one row to its first mark, and to the mark that calls it an error."""
    text, document = path.read_text("utf-8"), {"uri": path.as_uri()}
    command = [sys.executable, "-m", "derive", "lsp"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as server:
        assert server.stdin and server.stdout
        requests, answers = server.stdin, server.stdout

        def send(method: str, params: Any, **fields: Any) -> None:
            body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **fields}).encode()
            requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
            requests.flush()

        def received() -> Any:
            headers = dict(line.split(b": ") for line in iter(answers.readline, b"\r\n"))
            return json.loads(answers.read(int(headers[b"Content-Length"])))

        send("initialize", {"processId": None, "capabilities": {}}, id=1)
        received()
        send(
            "textDocument/didOpen", {"textDocument": {**document, "languageId": "markdown", "version": 0, "text": text}}
        )
        received()
        time.sleep(3)  # an author reads before typing, and the server warms up meanwhile
        glances, verdicts = [], []
        for version in range(1, min(repeat, 6) + 1):
            right = rf"- 2 X^T y + 2 \cdot {5 + version} \lambda"
            line = text[: text.index(right)].count("\n")
            text = text.replace(right, "+" + right[1:])
            change = {"text": text}
            start, marked = time.perf_counter(), []
            send(
                "textDocument/didChange", {"textDocument": {**document, "version": version}, "contentChanges": [change]}
            )
            while not marked or marked[-1][1] != ERROR:
                found = [each for each in received()["params"]["diagnostics"] if each["range"]["start"]["line"] == line]
                marked += [(time.perf_counter() - start, each["severity"]) for each in found]
            glances.append(marked[0][0])
            verdicts.append(marked[-1][0])
    return statistics.median(glances), statistics.median(verdicts)
