"""Real architectures at toy size, and generated texts whose quality is known."""

import io
import random

from trainer.marks.examples import Example
from trainer.marks.scales import Criterion, Scale
from trainer.teaching.training_set import TrainingSet

PLAIN = "the dog cat ran sat big old man day went got had saw very good bad and then was".split()
RICH = (
    "however evidence suggests careful reasoning persuasive therefore consequence "
    "deliberate remarkable although principle argument essential"
).split()


def text_of_quality(quality, chance, sentences=4):
    """`quality`, from 0 to 1, is the share of rich words."""

    def sentence():
        words = [chance.choice(RICH if chance.random() < quality else PLAIN) for _ in range(9)]
        return " ".join(words).capitalize() + "."

    return " ".join(sentence() for _ in range(sentences))


def marked_texts(count, top=10, seed=0):
    chance = random.Random(seed)
    marks = [number % (top + 1) for number in range(count)]
    return [(text_of_quality(mark / top, chance), mark) for mark in marks]


def training_set(count, seed=0):
    examples = tuple(Example(text, (mark,)) for text, mark in marked_texts(count, seed=seed))
    return TrainingSet("Tiny", "essay", (Criterion("Mark", Scale(0, 10)),), examples)


def build_encoder(architecture, folder):
    import torch
    import transformers

    folder.mkdir()
    texts = [text for text, _ in marked_texts(200)]
    sizes = {
        "hidden_size": 32,
        "num_hidden_layers": 2,
        "num_attention_heads": 2,
        "intermediate_size": 64,
    }
    if architecture == "deberta-v2":
        tokenizer = _sentencepiece(texts, folder)
        sizes |= {
            "relative_attention": True,
            "position_buckets": 32,
            "pos_att_type": ["p2c", "c2p"],
            "position_biased_input": False,
            "share_att_key": True,
            "norm_rel_ebd": "layer_norm",
        }
    else:
        kind = (
            transformers.RobertaTokenizer
            if architecture == "roberta"
            else transformers.BertTokenizer
        )
        tokenizer = kind().train_new_from_iterator(texts, 500, show_progress=False)
        tokenizer.save_pretrained(folder)
        sizes |= {"max_position_embeddings": 514, "pad_token_id": tokenizer.pad_token_id}
    if architecture == "distilbert":
        sizes["hidden_dim"] = sizes.pop("intermediate_size")
    torch.manual_seed(0)
    config = transformers.AutoConfig.for_model(architecture, vocab_size=len(tokenizer) + 8, **sizes)
    # In fp16, as some hub checkpoints are.
    transformers.AutoModel.from_config(config).half().save_pretrained(folder)


def _sentencepiece(texts, folder):
    """Only spm.model is saved, as in DeBERTa-v3's own repository."""
    import sentencepiece
    import transformers

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(texts), model_writer=model, vocab_size=90, hard_vocab_limit=False,
        pad_id=0, bos_id=1, eos_id=2, unk_id=3, minloglevel=2,
        pad_piece="[PAD]", bos_piece="[CLS]", eos_piece="[SEP]", unk_piece="[UNK]",
    )  # fmt: skip
    (folder / "spm.model").write_bytes(model.getvalue())
    (folder / "tokenizer_config.json").write_text('{"do_lower_case": false, "vocab_type": "spm"}')
    return transformers.DebertaV2Tokenizer.from_pretrained(folder)
