"""Fetches a BERT sentence model from Hugging Face and writes it in llama.cpp's format.

    python to-gguf.py MODEL FILE

llama.cpp's own converter needs PyTorch, and is not in conda-forge's package.
"""
import json
import os
import sys

import gguf
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

model, path = sys.argv[1:]
with open(hf_hub_download(model, "config.json"), encoding="utf-8") as file:
    config = json.load(file)
with open(hf_hub_download(model, "vocab.txt"), encoding="utf-8") as file:
    pieces = [line.rstrip("\n") for line in file]
weights = load_file(hf_hub_download(model, "model.safetensors"))

writer = gguf.GGUFWriter(f"{path}.part", "bert")
writer.add_name(model)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_layer_norm_eps(config["layer_norm_eps"])
writer.add_causal_attention(False)
writer.add_pooling_type(gguf.PoolingType.MEAN)


def is_control(piece):
    return piece.startswith("[") and piece.endswith("]")


def respelled(piece):
    """WordPiece marks the pieces that continue a word, and llama.cpp those that begin one."""
    if is_control(piece):
        return piece
    return piece[2:] if piece.startswith("##") else f"\u2581{piece}"


writer.add_tokenizer_model("bert")
writer.add_token_list([respelled(piece) for piece in pieces])
writer.add_token_types([gguf.TokenType.CONTROL if is_control(piece) else gguf.TokenType.NORMAL for piece in pieces])
writer.add_token_type_count(config["type_vocab_size"])
writer.add_bos_token_id(pieces.index("[CLS]"))
writer.add_sep_token_id(pieces.index("[SEP]"))
writer.add_unk_token_id(pieces.index("[UNK]"))
writer.add_pad_token_id(pieces.index("[PAD]"))
writer.add_mask_token_id(pieces.index("[MASK]"))

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.BERT, config["num_hidden_layers"])
for name, tensor in weights.items():
    if not name.startswith("pooler.") and name != "embeddings.position_ids":
        writer.add_tensor(names.get_name(name, try_suffixes=(".weight", ".bias")), tensor)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
os.replace(f"{path}.part", path)
