"""Plausible wrong answers to hw4. Each is the solution with one piece of text replaced by another."""

WRONG = {
    "gru_cell_step": [
        ("update * h + (1 - update) * new", "(1 - update) * h + update * new"),
        ("x_reset, x_update, x_new =", "x_update, x_reset, x_new ="),
        ("reset * h_new", "reset * (h @ U).chunk(3, dim=1)[2] + b2.chunk(3)[2]"),
        ("reset * h_new", "h_new"),
        ("reset * h_new", "((reset * h) @ U + reset.repeat(1, 3) * b2).chunk(3, dim=1)[2]"),  # hidden only
        ("update * h + (1 - update) * new", "torch.gru_cell(x, h, W.T, U.T, b, b2)"),
    ],
    "read_padded": [
        ("torch.where(real, step(columns[i], h), h)", "step(columns[i], h)"),
        ("h * real", "h"),
        ("sorted(states)", "states"),
        ("(i < lengths)[:, None]", "(i < lengths)[:, None] & (columns[i] != 0)"),  # hidden check only
        ("x.new_zeros(len(x), H)", "x.new_zeros(len(x), H) + (H > 1)"),  # hidden check only
    ],
    "attention_weights": [
        ("totals.clamp(min=1)", "totals"),
        ("shifted.exp() * real", "torch.where(real, (scores - largest).exp(), 0)"),
        ("exponentials.sum(", "(scores - largest).exp().sum("),
        ("scores.masked_fill(~real, -torch.inf)", "scores"),
        ("scores - largest.detach()", "(scores - largest).detach()"),
        ("-torch.inf", "-1e9"),  # hidden check only
        ("exponentials / totals.clamp(min=1)", "shifted.masked_fill(~real, -1e30).softmax(1) * real"),
    ],
    "attention_pool": [
        (".sum(dim=1)", ".mean(dim=1)"),
        ("weigh(torch.tanh(states @ A) @ v)", "torch.tanh(states @ A) @ v"),
        ("torch.tanh(states @ A)", "(states @ A)"),
        ("(weights[:, :, None] * states).sum(dim=1)", "(weights[:, None] @ states).squeeze()"),
    ],
    "attention_spread": [
        ("torch.where(weights > 0, weights * weights.log(), 0)", "weights * weights.log()"),
        ("torch.exp(-terms.sum(dim=1))", "-terms.sum(dim=1)"),
        (" * (weights.sum(dim=1) > 0)", ""),
        ("torch.exp(-terms.sum(dim=1))", "(weights > 0).sum(dim=1)"),  # hidden check only
    ],
    "delete_highlights": [
        (".sort().values", ""),
        ("result[j, : len(kept)]", "result[j, kept]"),
        ("descending=True, ", ""),
        (".clamp(min=0)", ""),
        ("importance[j, :n]", "importance[j]"),
        ("descending=True, stable=True)", "stable=True).flip(0)"),  # hidden check only
        ("(lengths - count)", "lengths.sub_(count)"),
    ],
}
