"""Fits the addition. Each step is seeded by its number, so a fit can go on from a checkpoint."""

import multiprocessing
import random
import time
from functools import partial

import numpy as np
import torch
from faster_whisper.feature_extractor import FeatureExtractor
from tokenizers import Tokenizer
from torch.nn import functional
from torch.nn.utils import parameters_to_vector, vector_to_parameters

from scripts.benchmarks.clips import RATE
from scripts.training.hearing.network import Adapted

WORKERS, WAIT_SECONDS = 2, 3600
SCENES_A_ROUND = 64  # for each worker
BATCH_SECONDS = 32
LEARNING_RATES = {"encoder": 1e-3, "decoder": 3e-4}
MOST_WARM_UP_ROUNDS, CHECKPOINTS = 5, 25
HINT_COUNTS = (0, 0, 0, 0, 2, 4, 6, 10, 16, 30)
# The encoder is also held near what plain Whisper makes of the speaker alone, with no room.
# That keeps what it knows of voices and words that the fit lacks.
HELD_SHARE_OF_LAYERS, HOLD_WEIGHT = 2 / 3, 2.0
STATES_A_SECOND = 50


class Fit:
    def __init__(self, source, scenes):
        torch.manual_seed(0)
        torch.set_num_threads(1)
        self.network, self._scenes = Adapted(source), scenes
        self._tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
        self._features = FeatureExtractor()
        self._marks = torch.tensor([self._ids(mark)[0] for mark in ".?!"])
        added = self.network.added
        groups = [{"params": [added[k] for k in added if k.startswith(e)]} for e in LEARNING_RATES]
        self._optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)

    def run(self, rounds, checkpoint):
        """A process to a core is twice as quick as threads. Each round ends in their mean."""
        forking = multiprocessing.get_context("fork")
        size = len(parameters_to_vector(self.network.added.values()))
        shared = torch.zeros(WORKERS, size).share_memory_(), forking.Barrier(WORKERS)
        files = [checkpoint, *(checkpoint.with_suffix(f".{n}") for n in range(1, WORKERS))]
        work = [partial(self._work, n, rounds, files[n], *shared) for n in range(WORKERS)]
        helpers = [forking.Process(target=each, daemon=True) for each in work[1:]]
        for each in helpers:
            each.start()
        work[0]()
        for each in helpers:
            each.join(WAIT_SECONDS)

    def _work(self, worker, rounds, checkpoint, shared, barrier):
        added, losses, began = self.network.added, [], time.monotonic()
        for number in range(self._resume(checkpoint), rounds):
            random.seed(number * WORKERS + worker)
            np.random.seed(number * WORKERS + worker)
            share = min(
                (number + 1) / min(MOST_WARM_UP_ROUNDS, rounds / 6), 1, 1.5 * (1 - number / rounds)
            )
            groups = zip(self._optimiser.param_groups, LEARNING_RATES.values(), strict=True)
            for group, rate in groups:
                group["lr"] = rate * share
            losses += map(self._step, self._batches())
            shared[worker] = parameters_to_vector(added.values()).detach()
            barrier.wait(WAIT_SECONDS)
            vector_to_parameters(shared.mean(0), added.values())
            barrier.wait(WAIT_SECONDS)
            if (number + 1) % max(1, rounds // CHECKPOINTS) == 0 or number + 1 == rounds:
                unfinished = checkpoint.with_name(f"{checkpoint.name}.part")
                torch.save((number + 1, added, self._optimiser.state_dict()), unfinished)
                unfinished.replace(checkpoint)
                seconds, means = time.monotonic() - began, np.mean(losses, axis=0).round(3)
                print(
                    f"round {number + 1} of {rounds}, {seconds:.0f} s, losses {means}", flush=True
                )
                losses = []

    def _resume(self, checkpoint):
        if not checkpoint.exists():
            return 0
        done, added, optimiser = torch.load(checkpoint)
        for name, values in added.items():
            self.network.added[name].data.copy_(values)
        self._optimiser.load_state_dict(optimiser)
        return done

    def _batches(self):
        """Scenes of like length go together, so that little is padding."""
        batches = [[]]
        drawn = (self._scenes.draw() for _ in range(SCENES_A_ROUND))
        for scene in sorted(drawn, key=lambda each: -len(each.heard)):
            if batches[-1] and len(batches[-1]) * len(batches[-1][0].heard) > BATCH_SECONDS * RATE:
                batches.append([])
            batches[-1].append(scene)
        return random.sample(batches, len(batches))

    def _step(self, batch):
        network, held = self.network, round(self.network.layers * HELD_SHARE_OF_LAYERS)
        # Few lengths, as the CPU's library prepares its work anew for each.
        length = min(30, np.ceil(2 * len(batch[0].heard) / RATE + 0.2) / 2) * RATE
        with torch.no_grad():
            network.is_plain = True
            wanted = network.states(self._window([e.clean for e in batch], length), held)[
                -1
            ].float()
            network.is_plain = False
        states = network.states(self._window([e.heard for e in batch], length), network.layers)
        ends = torch.tensor([each.speech_seconds * STATES_A_SECOND for each in batch])
        is_speech = torch.arange(wanted.shape[1]) < ends[:, None]
        got, wanted = states[held - 1][is_speech].float(), wanted[is_speech]
        hold = functional.smooth_l1_loss((got - wanted) / wanted.std(0), torch.zeros_like(got))
        words = self._word_loss(states[-1], batch)
        (words + HOLD_WEIGHT * hold).backward()
        torch.nn.utils.clip_grad_norm_(network.added.values(), 1, foreach=True)
        self._optimiser.step()
        self._optimiser.zero_grad()
        return words.item(), hold.item()

    def _word_loss(self, state, batch):
        count = random.choice(HINT_COUNTS)
        rows = [self._tokens(scene, self._scenes.hints(scene.text, count)) for scene in batch]
        tokens = torch.zeros(len(rows), -(-max(len(a + b) for a, b in rows) // 8) * 8 + 1).long()
        is_scored = torch.zeros_like(tokens).bool()
        for number, (given, written) in enumerate(rows):
            tokens[number, : len(given + written)] = torch.tensor(given + written)
            is_scored[number, len(given) : len(given + written)] = True
        logits = self.network.logits(state, tokens[:, :-1], is_scored[:, 1:])
        right = tokens[is_scored]
        # The labels' last marks are guessed, so any of them serves for another.
        is_mark, marks = torch.isin(right, self._marks), logits[:, self._marks].logsumexp(1)
        chosen = torch.where(is_mark, marks, logits.gather(1, right[:, None])[:, 0])
        return (logits.logsumexp(1) - chosen).mean()

    def _tokens(self, scene, hints):
        """Those that Whisper is given, as the product gives them, and those that it writes."""
        given = f"<|startofprev|> {hints}." * bool(hints) + "<|startoftranscript|><|notimestamps|>"
        text = scene.text
        if scene.call:
            given += f" {scene.call}"
            is_a_name = text[1:2].isupper() or text[:2] in ("I ", "I'")
            text = f", {text if is_a_name else text[0].lower() + text[1:]}" if text else "."
        elif text:
            text = f" {text}"
        return self._ids(given), self._ids(f"{text}<|endoftext|>")

    def _window(self, sounds, length):
        windows = np.zeros((len(sounds), round(length)), np.float32)
        for window, sound in zip(windows, sounds, strict=True):
            window[: len(sound)] = 0.5 * sound[: len(window)] / max(1e-4, np.abs(sound).max())
        return torch.from_numpy(np.stack([self._features(each, padding=0) for each in windows]))

    def _ids(self, text):
        return self._tokenizer.encode(text, add_special_tokens=False).ids
