"""The paper's network as it is written: each prefix on its own, padded on the left.

It borrows the weights of a `PaperNetwork`. Tests compare outputs and gradients with it, and a benchmark compares speed.
"""

import numpy as np
import torch

from taco.petri.laplacian import place_graph, random_walk_laplacian


class PerPrefix:
    def __init__(self, network, inputs, log):
        self.network = network
        self.inputs = inputs
        self.log = log
        self.laplacian = torch.from_numpy(random_walk_laplacian(place_graph(inputs.stream.encoder.net)))

    def matrices(self, event):
        """The node feature matrix after each event of the prefix that ends at `event`."""
        nodes = self.inputs.stream.nodes
        effects = nodes.effects
        kinds = nodes.start.copy()
        for effect in self.inputs.effects[event - self.log.positions[event] : event + 1]:
            span = slice(*effects.bounds[effect : effect + 2])
            kinds[effects.places[span]] = effects.kinds[span]
            yield effects.features[kinds]

    def __call__(self, events, length=None):
        """The logits of the prefixes that end at `events`, padded to `length`, or to the longest of them."""
        network = self.network
        sizes = self.log.positions[events] + 1
        length = length or sizes.max()
        places = len(self.laplacian)
        nodes = np.zeros((length, len(events), places, network.dimensions.node_columns), np.int64)
        categories = np.zeros((length, len(events), network.dimensions.categories), np.int64)
        for row, (event, size) in enumerate(zip(events, sizes, strict=True)):
            nodes[-size:, row] = list(self.matrices(event))
            categories[-size:, row] = self.inputs.encoded.categories[event + 1 - size : event + 1]
        begun = torch.from_numpy(np.arange(length)[:, None] >= length - sizes).float()[..., None]

        w_z, w_r, w_h = network.graph.cell.from_input.weight.T.chunk(3, 1)
        u_z, u_r, u_h = network.graph.cell.from_state.weight.T.chunk(3, 1)
        b_z, b_r, b_h = network.graph.cell.from_input.bias.chunk(3)
        h = torch.zeros(len(events), places, len(u_z))
        memory = (torch.zeros(len(events), network.lstm.hidden_size),) * 2
        for symbols, event, real in zip(
            torch.from_numpy(nodes), torch.from_numpy(categories), begun, strict=True
        ):
            mixed_x = self.laplacian @ network.graph.table(symbols).flatten(2)
            mixed_h = self.laplacian @ h
            z = torch.sigmoid(mixed_x @ w_z + mixed_h @ u_z + b_z)
            r = torch.sigmoid(mixed_x @ w_r + mixed_h @ u_r + b_r)
            candidate = torch.tanh(mixed_x @ w_h + r * (mixed_h @ u_h) + b_h)
            h = (z * h + (1 - z) * candidate) * real[..., None]
            joined = torch.cat([h.amax(1), network.events.table(event).flatten(1)], 1)
            memory = tuple(
                part * real for part in torch.lstm_cell(joined, memory, *network.lstm.parameters())
            )
        return network.classifier(memory[0])
