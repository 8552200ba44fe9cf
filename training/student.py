"""The network, of the layers that OpenCV 4.5 can run: convolutions, sums and upsampling."""

from pathlib import Path

import onnx
import torch
from torch import Tensor, nn
from torch.nn.functional import avg_pool2d, interpolate

from terrain_al.features.network import EMBEDDING, INPUT, LOGITS

_USUAL_WEIGHT = 0.08  # The size of a kernel's weights in training.


def _layer(inputs: int, outputs: int, size: int = 3, stride: int = 1) -> nn.Module:
    convolution = nn.Conv2d(inputs, outputs, size, stride, size // 2, bias=False)
    return nn.Sequential(convolution, nn.BatchNorm2d(outputs), nn.ReLU(inplace=True))


class _Residual(nn.Module):
    def __init__(self, channels: int) -> None:
        super().__init__()
        self.layer = _layer(channels, channels)

    def forward(self, x: Tensor) -> Tensor:
        return x + self.layer(x)


class _Merge(nn.Module):
    """Brings coarse features up to a finer level, and mixes them with that level's own."""

    def __init__(self, coarse: int, fine: int) -> None:
        super().__init__()
        self.narrow, self.mix = _layer(coarse, fine, 1), _layer(fine, fine)

    def forward(self, coarse: Tensor, fine: Tensor) -> Tensor:
        return self.mix(fine + interpolate(self.narrow(coarse), scale_factor=2.0))


class Student(nn.Module):
    """A U-shaped network. The number in a name is that level's stride, in pixels."""

    def __init__(self) -> None:
        super().__init__()
        self.down4 = nn.Sequential(_layer(3, 16, stride=2), _layer(16, 32, stride=2))
        self.down8 = nn.Sequential(_layer(32, 48, stride=2), _Residual(48))
        self.down16 = nn.Sequential(_layer(48, 64, stride=2), _Residual(64), _Residual(64))
        self.down32 = nn.Sequential(_layer(64, 96, stride=2), _Residual(96))
        self.whole = nn.Sequential(nn.Conv2d(96, 96, 1), nn.ReLU())
        self.mix32 = _Residual(96)
        self.up16, self.up8, self.up4 = _Merge(96, 64), _Merge(64, 48), _Merge(48, 16)
        self.skip4 = _layer(32, 16, 1)
        self.embedding = nn.Sequential(_layer(48, 64, 1), nn.Conv2d(64, EMBEDDING, 1))
        self.logits = nn.Conv2d(16, len(LOGITS), 1)

    def forward(self, planes: Tensor) -> tuple[Tensor, Tensor]:
        x4 = self.down4(planes)
        x8 = self.down8(x4)
        x16 = self.down16(x8)
        x32 = self.down32(x16)
        # A summary of the whole frame tells each cell what is usual in it.
        cells = INPUT[1] // 32, INPUT[0] // 32
        whole = interpolate(self.whole(avg_pool2d(x32, cells)), scale_factor=(*map(float, cells),))
        y8 = self.up8(self.up16(self.mix32(x32 + whole), x16), x8)
        return self.embedding(y8), self.logits(self.up4(y8, self.skip4(x4)))

    def export(self, path: Path) -> None:
        """Write the network as ONNX, with batch normalisation folded into the convolutions."""
        torch.onnx.export(
            self.eval(),
            (torch.zeros(1, 3, INPUT[1], INPUT[0]),),
            str(path),
            input_names=['planes'],
            output_names=['embedding', 'logits'],
            opset_version=11,
            dynamo=False,
        )

    def load(self, path: Path, planes: Tensor) -> None:
        """Take the weights of an exported network, so that it can be trained further.

        Its batch normalisation was folded away, and is fitted anew to a batch of input `planes`.
        """
        graph = onnx.load(path).graph
        stored = {
            each.name: torch.tensor(onnx.numpy_helper.to_array(each)) for each in graph.initializer
        }
        layers = ([stored[name] for name in n.input[1:]] for n in graph.node if n.op_type == 'Conv')
        folded: list[Tensor] = []

        # The file lists the convolutions in the order in which they run.
        def take(layer: nn.Module, inputs: tuple[Tensor]) -> None:
            if isinstance(layer, nn.Conv2d):
                weight, bias = next(layers)
                if layer.bias is None:
                    folded[:] = weight.square().mean((1, 2, 3)).sqrt() / _USUAL_WEIGHT + 1e-6, bias
                    weight = weight / folded[0][:, None, None, None]
                else:
                    layer.bias.data = bias
                layer.weight.data = weight
            elif isinstance(layer, nn.BatchNorm2d):
                layer.running_var, layer.running_mean = torch.var_mean(inputs[0], (0, 2, 3))
                layer.weight.data = (layer.running_var + layer.eps).sqrt() * folded[0]
                layer.bias.data = layer.running_mean * folded[0] + folded[1]

        hooks = [layer.register_forward_pre_hook(take) for layer in self.modules()]
        with torch.no_grad():
            self.eval()(planes)
        for hook in hooks:
            hook.remove()
