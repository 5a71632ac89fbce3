"""Fetches a dense Granite 4.0 model from Hugging Face and writes it in llama.cpp's format, with its weights unchanged.

    python to-gguf.py MODEL FILE

llama.cpp's own converter needs PyTorch, and is not in conda-forge's package.
"""
import json
import os
import sys
from pathlib import Path

import gguf
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import deserialize

model, path = sys.argv[1:]


def fetch(name):
    return Path(hf_hub_download(model, name)).read_bytes()


config = json.loads(fetch("config.json"))
tokenizer = json.loads(fetch("tokenizer.json"))
if set(config["layer_types"]) != {"attention"} or config["num_local_experts"] or config["torch_dtype"] != "bfloat16":
    sys.exit(f"{model} is not a dense, attention-only model in bfloat16, which is all that this script converts.")

writer = gguf.GGUFWriter(f"{path}.part", "granite")
writer.add_name(model)
writer.add_file_type(gguf.LlamaFileType.MOSTLY_BF16)
writer.add_block_count(config["num_hidden_layers"])
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["shared_intermediate_size"])
writer.add_head_count(config["num_attention_heads"])
writer.add_head_count_kv(config["num_key_value_heads"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_rope_freq_base(config["rope_theta"])
writer.add_attention_scale(config["attention_multiplier"])
writer.add_embedding_scale(config["embedding_multiplier"])
writer.add_residual_scale(config["residual_multiplier"])
writer.add_logit_scale(config["logits_scaling"])

pieces = {number: (piece, gguf.TokenType.NORMAL) for piece, number in tokenizer["model"]["vocab"].items()}
for added in tokenizer["added_tokens"]:
    pieces[added["id"]] = (added["content"], gguf.TokenType.CONTROL if added["special"] else gguf.TokenType.USER_DEFINED)
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("dbrx")  # llama.cpp's name for the pattern by which this tokenizer splits text.
writer.add_token_list([pieces[number][0] for number in range(config["vocab_size"])])
writer.add_token_types([pieces[number][1] for number in range(config["vocab_size"])])
writer.add_token_merges([" ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_pad_token_id(config["pad_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(fetch("chat_template.jinja").decode())

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.GRANITE, config["num_hidden_layers"])
head_size = config["hidden_size"] // config["num_attention_heads"]


def add(name, bits):
    """NumPy has no bfloat16, so weights come as their 16 bits, which are the upper half of a float32."""
    name = names.get_name(name, try_suffixes=(".weight",))
    if bits.ndim == 1:
        writer.add_tensor(name, (bits.astype(np.uint32) << 16).view(np.float32))
    else:
        writer.add_tensor(name, bits, raw_dtype=gguf.GGMLQuantizationType.BF16)


def interleaved(rows):
    """The model rotates row i of a head with row i of its second half, and llama.cpp rotates neighbours."""
    return rows.reshape(-1, 2, head_size // 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)


for name, tensor in sorted(deserialize(fetch("model.safetensors"))):
    bits = np.frombuffer(tensor["data"], np.uint16).reshape(tensor["shape"])
    if "shared_mlp.input_linear" in name:
        for part, half in zip(("mlp.gate_proj", "mlp.up_proj"), np.split(bits, 2)):
            add(name.replace("shared_mlp.input_linear", part), half)
    elif "q_proj" in name or "k_proj" in name:
        add(name, interleaved(bits))
    else:
        add(name.replace("shared_mlp.output_linear", "mlp.down_proj"), bits)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
os.replace(f"{path}.part", path)
