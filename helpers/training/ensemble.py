"""Merging an ensemble into one network."""

import keras
import numpy as np


def merge_ensemble(members: list[keras.Model], wide_model: keras.Model) -> keras.Model:
    """Set the weights of ``wide_model``, which has all the members' channels, to give their mean logits.

    Its kernels are block-diagonal: the weights between the channels of two different members are zero.
    """
    # For each weight array in turn, a tuple of every member's.
    weight_groups = list(zip(*(member.get_weights() for member in members), strict=True))
    first_kernels, *hidden_groups, last_kernels, last_biases = weight_groups

    merged_weights = [np.concatenate(first_kernels, axis=-1)]  # all the members get the same image
    channel_count = first_kernels[0].shape[-1]
    for arrays in hidden_groups:
        if arrays[0].ndim == 1:  # a batch normalisation's parameter, one for each channel
            merged_weights.append(np.concatenate(arrays))
        else:
            merged_weights.append(_build_block_diagonal(arrays, channel_count))
            channel_count = arrays[0].shape[-1]
    merged_weights.append(np.concatenate(last_kernels) / len(members))
    merged_weights.append(np.mean(last_biases, axis=0))

    for weight, array in zip(wide_model.weights, merged_weights, strict=True):
        weight.assign(array.reshape(weight.shape))
    return wide_model


def _build_block_diagonal(kernels: tuple[np.ndarray, ...], input_count: int) -> np.ndarray:
    """Merge kernels so that each member's outputs depend on its own ``input_count`` channels alone.

    A dense layer's kernel is treated like a convolution's: it too reads those channels at many positions.
    """
    member_count = len(kernels)
    output_count = kernels[0].shape[-1]
    position_count = kernels[0].size // (input_count * output_count)
    merged = np.zeros((position_count, member_count, input_count, member_count, output_count), np.float32)
    for index, kernel in enumerate(kernels):
        merged[:, index, :, index, :] = kernel.reshape(position_count, input_count, output_count)
    return merged
