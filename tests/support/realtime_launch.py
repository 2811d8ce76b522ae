"""Starts the real speech-to-speech server, with two of its downloads taken from packages."""

import importlib.util
import site
import sys
from pathlib import Path


def main():
    site.addsitedir(sys.argv.pop(1))

    import nltk
    import torch

    silero = (
        Path(importlib.util.find_spec("silero_vad").origin).with_name("data") / "silero_vad.jit"
    )
    torch.hub.load = lambda *_, **__: (torch.jit.load(silero), None)
    nltk.download = lambda *_: False
    nltk.sent_tokenize = nltk.tokenize.PunktSentenceTokenizer().tokenize

    from speech_to_speech.cli import main as serve

    serve()


if __name__ == "__main__":
    main()
