"""The paper's network as it is written: each prefix on its own, padded on the left.

It borrows the weights of a `Network`. Tests compare outputs and gradients with it, and a benchmark compares speed.
"""

import numpy as np
import torch
from torch.nn import functional

from taco.petri.laplacian import place_graph, random_walk_laplacian


class PerPrefix:
    def __init__(self, network, course):
        self.network, self.course = network, course
        self.laplacian = torch.from_numpy(random_walk_laplacian(place_graph(course.encoder.net)))

    def matrices(self, event):
        """The node feature matrix after each event of the prefix that ends at `event`."""
        inputs, first = self.course.inputs, event - self.course.log.positions[event]
        effects, kinds = inputs.nodes.effects, inputs.nodes.start.copy()
        for effect in inputs.effects[first : event + 1]:
            span = slice(*effects.bounds[effect : effect + 2])
            kinds[effects.places[span]] = effects.kinds[span]
            yield effects.features[kinds]

    def __call__(self, events, length=None):
        """The logits of the prefixes that end at `events`, padded to `length`, or to the longest of them."""
        network, encoded = self.network, self.course.inputs.encoded
        sizes = self.course.log.positions[events] + 1
        length, places = length or sizes.max(), len(self.laplacian)
        nodes = np.zeros((length, len(events), places, network.dimensions.node_columns), np.int64)
        categories = np.zeros((length, len(events), network.dimensions.categories), np.int64)
        for row, (event, size) in enumerate(zip(events, sizes, strict=True)):
            nodes[-size:, row] = list(self.matrices(event))
            categories[-size:, row] = encoded.categories[event + 1 - size : event + 1]
        begun = torch.from_numpy(np.arange(length)[:, None] >= length - sizes).float()[..., None]

        # torch orders the LSTM's gates as input, forget, candidate, output.
        order = torch.arange(network.recurrence.shape[1]).view(4, -1)[[0, 1, 3, 2]].flatten()
        from_input = torch.cat([network.from_graph, network.from_event.weight])[:, order].T
        weights = from_input, network.recurrence[:, order].T, network.from_event.bias[order], None
        w_z, w_r, w_h = network.cell.input_weight.chunk(3, 1)
        u_z, u_r, u_h = network.cell.state_weight.chunk(3, 1)
        b_z, b_r, b_h = network.cell.bias.chunk(3)
        h = torch.zeros(len(events), places, len(u_z))
        memory = (torch.zeros(len(events), len(network.recurrence)),) * 2
        for symbols, event, real in zip(
            torch.from_numpy(nodes), torch.from_numpy(categories), begun, strict=True
        ):
            x = (functional.embedding(symbols, network.node_table) * (symbols > 0)[..., None]).flatten(2)
            mixed_x, mixed_h = self.laplacian @ x, self.laplacian @ h
            z = torch.sigmoid(mixed_x @ w_z + mixed_h @ u_z + b_z)
            r = torch.sigmoid(mixed_x @ w_r + mixed_h @ u_r + b_r)
            candidate = torch.tanh(mixed_x @ w_h + r * (mixed_h @ u_h) + b_h)
            h = (z * h + (1 - z) * candidate) * real[..., None]
            joined = torch.cat([h.amax(1), functional.embedding(event, network.table).flatten(1)], 1)
            memory = tuple(part * real for part in torch.lstm_cell(joined, memory, *weights))
        return network.classifier(memory[0])
