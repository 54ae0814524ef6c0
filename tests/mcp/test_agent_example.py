import re
import subprocess
import sys
from pathlib import Path

from tests.mcp.talking import REFUND

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/agent/select_tools.py"


def run(index, task):
    return subprocess.check_output([sys.executable, EXAMPLE, index, task], text=True, timeout=60)


def test_the_loop_calls_a_tool_for_each_step_after_its_prerequisites(sample_index):
    printed = run(sample_index, "refund a payment and then send an email")
    calls = [
        line.removeprefix("call ") for line in printed.splitlines() if line.startswith("call ")
    ]
    assert calls == [
        "tillfold-payments-v2.yaml#POST /payments",
        REFUND,
        "chirpwire-messages.json#POST /emails",
    ]


def test_the_loop_stops_when_nothing_fits(sample_index):
    assert run(sample_index, "translate a book to klingon").startswith("Nothing fits well")


def test_the_manual_s_program_works(sample_index):
    program = re.findall(r"```python\n(.*?)```", (ROOT / "docs/agents.md").read_text(), re.S)[0]
    command = [sys.executable, "-c", program.replace("apis.lmdb", str(sample_index))]
    assert "send an email" in subprocess.check_output(command, text=True, timeout=60)
