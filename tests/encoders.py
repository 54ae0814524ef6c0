"""A tiny sentence encoder in ONNX. Each token has a fixed vector, and synonyms share theirs."""

import numpy as np
from onnx import TensorProto, helper, numpy_helper, save

SYNONYMS = [
    ("car", "automobile"),
    ("rent", "hire"),
    ("weather", "climate"),
    ("forecast", "outlook"),
    ("money", "cash"),
    ("send", "transfer"),
]
MARKERS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]"]


def write_encoder(folder, synonyms=SYNONYMS, *, shift=0, pooled=False):
    """`shift` is added to all vectors. If `pooled`, the output is the mean of the tokens."""
    words = [word for group in synonyms for word in group]
    axes = np.eye(len(synonyms), dtype=np.float32)
    table = np.zeros((len(MARKERS) + len(words), len(synonyms)), np.float32)
    table[len(MARKERS) :] = axes.repeat([len(group) for group in synonyms], axis=0)
    nodes = [helper.make_node("Gather", ["table", "input_ids"], ["vectors"])]
    if pooled:
        nodes.append(helper.make_node("ReduceMean", ["vectors"], ["mean"], axes=[1], keepdims=0))
    shape = [1, len(axes)] if pooled else [1, "tokens", len(axes)]
    graph = helper.make_graph(
        nodes,
        "tiny",
        [helper.make_tensor_value_info("input_ids", TensorProto.INT64, [1, "tokens"])],
        [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, shape)],
        [numpy_helper.from_array(table + shift, "table")],
    )
    folder.mkdir(exist_ok=True)
    model = helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)])
    save(model, folder / "model.onnx")
    (folder / "vocab.txt").write_text("".join(f"{piece}\n" for piece in MARKERS + words))
    return folder
