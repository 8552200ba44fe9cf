import re
from pathlib import Path

import terrain_al

# A module may import from its own folder and from earlier lines.
LAYERS = """
    errors threads
    settings classes
    kinds
    learning images
    geometry
    frame
    shaping features simulation nav2
    model store logs
    session
    experiments console
    ros
    commands
    cli
    __init__ __main__
"""


def test_imports_point_one_way():
    level = {name: n for n, line in enumerate(LAYERS.split('\n')) for name in line.split()}
    root = Path(terrain_al.__file__).parent
    for path in root.rglob('*.py'):
        own = Path(path.relative_to(root).parts[0]).stem
        used = set(re.findall(r'^\s*from terrain_al\.(\w+)', path.read_text(), re.MULTILINE))
        assert all(level[name] < level[own] for name in used - {own}), path
        assert not re.search(
            r'^\s*(from|import) (training|torch)\b', path.read_text(), re.MULTILINE
        )
