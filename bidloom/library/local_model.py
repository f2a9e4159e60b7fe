"""A sentence embedding model in ONNX form, run on this machine."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from bidloom.errors import BidloomError
from bidloom.library.embedding import Floats
from bidloom.record import digest

_TOKENIZER = "tokenizer.json"
_WEIGHTS = ("onnx/model_quantized.onnx", "model_quantized.onnx", "onnx/model.onnx", "model.onnx")
_MAX_TOKENS = 128
_NEEDS = f"{_TOKENIZER} and {_WEIGHTS[0]} or {_WEIGHTS[-1]}"


class LocalModel:
    """`name` is a Hugging Face id or a folder. Nothing is loaded until it is needed."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._loading = threading.Lock()
        self._run: Callable[[str], Floats] | None = None

    def embed(self, texts: Sequence[str]) -> Floats:
        with self._loading:
            run = self._run = self._run or _load(self.name)
        if len(texts) == 1:
            return np.stack([run(texts[0])])
        # One text at a time: a quantized model scales by the whole batch, which would make each
        # vector depend on its neighbours. It also spends nothing on padding.
        with ThreadPoolExecutor(os.process_cpu_count()) as pool:
            return np.stack(list(pool.map(run, texts)))


def _load(name: str) -> Callable[[str], Floats]:
    folder = _folder(name)
    os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
    import onnxruntime  # type: ignore[import-untyped]
    from tokenizers import Tokenizer, Truncation

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    try:
        session = onnxruntime.InferenceSession(_weights(folder), options, ["CPUExecutionProvider"])
        tokenizer = Tokenizer.from_file(str(folder / _TOKENIZER)).compile()
    except Exception as error:  # neither library has a base class for its errors
        raise BidloomError(
            f"The embedding model in {folder} cannot be loaded ({error}). "
            "Delete or replace that folder and try again."
        ) from error
    inputs = [given.name for given in session.get_inputs()]
    truncation = Truncation(max_length=_MAX_TOKENS)

    @lru_cache(maxsize=8192)  # an amendment asks nearly all of its tender's questions again
    def run(text: str) -> Floats:
        text = text[: _MAX_TOKENS * 16].encode(errors="replace").decode()
        ids = np.array([tokenizer.encode(text, padding=None, truncation=truncation).ids], np.int64)
        feed = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": ids * 0}
        tokens: Floats = session.run(None, {key: feed[key] for key in inputs})[0][0]
        return np.asarray(tokens.mean(axis=0))

    return run


def _weights(folder: Path) -> Path | None:
    return next((folder / name for name in _WEIGHTS if (folder / name).is_file()), None)


def _complete(folder: Path) -> bool:
    return bool(_weights(folder)) and (folder / _TOKENIZER).is_file()


def _folder(name: str) -> Path:
    if (given := Path(name).expanduser()).is_dir():
        if not _complete(given):
            raise BidloomError(f"BIDLOOM_EMBEDDING_MODEL is {given}, which must hold {_NEEDS}.")
        return given
    folder = user_cache_path("bidloom") / "models" / f"{given.name}-{digest(name, length=6)}"
    if not _complete(folder):
        _download(name, folder)
    return folder


def _download(name: str, folder: Path) -> None:
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import EntryNotFoundError

    try:
        hf_hub_download(name, _TOKENIZER, local_dir=folder)
        for weights in _WEIGHTS:
            try:
                hf_hub_download(name, weights, local_dir=folder)
                return
            except EntryNotFoundError:
                if weights == _WEIGHTS[-1]:
                    raise
    except Exception as error:  # the hub's client raises its HTTP library's errors too
        raise BidloomError(
            f"The embedding model {name} could not be downloaded ({type(error).__name__}). Check "
            "the name and the connection to huggingface.co, or set BIDLOOM_EMBEDDING_MODEL to a "
            f"folder that holds {_NEEDS}."
        ) from error
