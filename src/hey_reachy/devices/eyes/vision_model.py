"""A vision-language model on transformers. Only the vision server's process imports this."""

import threading
from typing import Any

import torch
from PIL import Image
from transformers import AutoModelForImageTextToText, AutoProcessor


class TransformersModel:
    def __init__(self, name_or_folder: str) -> None:
        self.device = "cuda" if torch.cuda.is_available() else "cpu"
        self._processor: Any = AutoProcessor.from_pretrained(name_or_folder)
        # SmolVLM would cut a photo into 17 tiles, and take that many times as long.
        if hasattr(self._processor.image_processor, "do_image_splitting"):
            self._processor.image_processor.do_image_splitting = False
        model: Any = AutoModelForImageTextToText.from_pretrained(
            name_or_folder, dtype=torch.bfloat16 if self.device == "cuda" else torch.float32
        )
        self._model = model.to(self.device).eval()
        self._unwanted = threading.Event()
        for layers in self._model.modules():
            for layer in layers if isinstance(layers, torch.nn.ModuleList) else ():
                layer.register_forward_pre_hook(self._give_up_if_unwanted)

    def answer(
        self, question: str, image: Image.Image, max_new_tokens: int, unwanted: threading.Event
    ) -> str:
        """One at a time. It raises InterruptedError within a layer of `unwanted` being set."""
        self._unwanted = unwanted
        content = [{"type": "image", "image": image}, {"type": "text", "text": question}]
        inputs = self._processor.apply_chat_template(
            [{"role": "user", "content": content}],
            add_generation_prompt=True,
            tokenize=True,
            return_dict=True,
            return_tensors="pt",
        ).to(self.device, self._model.dtype)
        with torch.inference_mode():
            tokens = self._model.generate(**inputs, max_new_tokens=max_new_tokens, do_sample=False)
        new_tokens = tokens[0, inputs["input_ids"].shape[1] :]
        return str(self._processor.decode(new_tokens, skip_special_tokens=True)).strip()

    def _give_up_if_unwanted(self, *_: object) -> None:
        if self._unwanted.is_set():
            raise InterruptedError
