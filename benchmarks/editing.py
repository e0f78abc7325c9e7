"""A chapter like a real one, and how long `derive lsp` takes to answer an edit to it. speed.py reports these."""

from __future__ import annotations

import json
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

# Eight displays. As in real notes, about a third of the steps rest on words, and those take most of the time.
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

For labels $t \in \{0, 1\}$ we pass a score $z \in \mathbb{R}$ through the sigmoid

$$\sigma(z) = \frac{1}{1 + e^{-z}},$$

whose slope has a convenient form:

$$\frac{d}{dz} NUMBER \sigma(z) = \frac{NUMBER e^{-z}}{(1 + e^{-z})^2} = NUMBER \sigma(z) (1 - \sigma(z)).$$

### Stochastic steps

Each step draws one example, whose gradient $g_k$ is right on average and never very long, and moves against it:

$$v_{k+1} = v_k - \eta_k g_k.$$

Write $v^*$ for the best weights. By the usual argument for a well-behaved risk $R$, a step makes progress:

$$
\begin{aligned}
\|v_{k+1} - v^*\|^2 &= \|v_k - v^*\|^2 - 2 \eta_k g_k^T (v_k - v^*) + \eta_k^2 \|g_k\|^2 \\
&\le \|v_k - v^*\|^2 - 2 \eta_k (R(v_k) - R(v^*)) + NUMBER \eta_k^2 G^2 \\
&\le (1 - \eta_k m) \|v_k - v^*\|^2 + NUMBER \eta_k^2 G^2.
\end{aligned}
$$

### Hidden causes

Now each label comes from one of several hidden groups, and says nothing further about the next one. The evidence is

$$
\begin{aligned}
\log p(o_{1:T}) &= \log \sum_{c} p(o_{1:T}, c) \\
&= \log \sum_{c} \pi_c \prod_{j=1}^T B_{c, o_j} \\
&\ge \sum_{c} r_c \left(\log \pi_c + \sum_{j=1}^T \log B_{c, o_j} - \log r_c\right) - NUMBER \epsilon.
\end{aligned}
$$

Training a network on it sends the error back through every state $h_j$, as the diagram shows:

$$
\frac{\partial L}{\partial W} = \sum_{j=1}^T \frac{\partial L}{\partial h_j} \frac{\partial h_j}{\partial W}
= \frac{NUMBER}{T} \sum_{j=1}^T \delta_j h_{j-1}^T.
$$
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
