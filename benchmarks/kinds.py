"""Kinds of ground after 60 answers: their mIoU, what they cost the mask, and their time."""

import argparse
import itertools

from benchmarks.timing import cpu_ms, report  # isort: split

import numpy as np

from benchmarks.scenes import cut_outs, data_folder
from terrain_al import Config
from terrain_al.classes import GROUND
from terrain_al.experiments import operator, protocol
from terrain_al.experiments.scores import mean_of
from terrain_al.kinds import FIRST_KIND
from terrain_al.logs.reader import open_log
from terrain_al.logs.world import GardenLog
from terrain_al.simulation.textures import GARDEN_KINDS

ANSWERS = 60
FIVE = 'a=0, b=10, c=20, d=30, e=40'


def kinds_miou(model, frames, *, on_ground):
    """Over all pixels, or only over those that are ground both in truth and in the mask."""
    both, either = np.zeros((2, len(model.kinds.names)))
    for frame in frames:
        said = model.segment(frame).kinds
        judged = (frame.truth > GROUND) | (frame.kinds >= FIRST_KIND)
        if on_ground:
            judged &= (frame.truth == GROUND) & ((said == GROUND) | (said >= FIRST_KIND))
        for at in range(len(both)):
            ours, true = (each[judged] == FIRST_KIND + at for each in (said, frame.kinds))
            both[at] += np.count_nonzero(ours & true)
            either[at] += np.count_nonzero(ours | true)
    return 100 * float(np.mean(both / either))


def run(frames, kinds, seed, recipe=None):
    held_out = list(protocol.held_out_frames(frames))
    model = operator.answer(
        protocol.observing(frames, Config(seed=seed, kinds=kinds), recipe), ANSWERS
    )
    figures = {'Ground mIoU': protocol.accuracy([model], held_out)[0].miou}
    figures |= protocol.safety(model, held_out, seed, cut_outs(), ('things', 'phantom'))
    for name, on_ground in ('Kinds mIoU', False), ('On found ground', True):
        figures[name] = kinds_miou(model, held_out, on_ground=on_ground) if kinds else np.nan
    return figures


def times(frames):
    """With five kinds, the image of kinds is made as well as the mask."""
    models = []
    for kinds in '', FIVE:
        session = protocol.observing(frames, Config(kinds=kinds))
        words = itertools.cycle(session.kinds.names or ['ground'])
        for _ in range(ANSWERS):
            query = session.queries()[0]
            word = operator.answer_from(query.tag, query)
            session.answer(query.id, next(words) if word == 'ground' else word)
        models.append(session.model)
    pictures = itertools.cycle(frame.bgr for frame in frames)
    rounds = [
        [cpu_ms(lambda m=m: m.segment(next(pictures)).kinds, 0.3) for m in models] for _ in range(5)
    ]
    plain, five = np.median(rounds, axis=0)
    report([['No kinds, ms', 'Five kinds, ms', 'Ratio'], [plain, five, f'{five / plain:.2f}']])


def scenes():
    pavements = open_log(data_folder() / 'near/pavements', kinds=('road', 'pavement'))
    return {
        'Rendered garden': (list(GardenLog(frames=80)), GARDEN_KINDS),
        'Pavements': (list(pavements), 'road=60, pavement=0'),
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument('--seeds', type=int, default=5)
    seeds, rows, both = range(parser.parse_args().seeds), [], scenes()
    for name, (frames, listed) in both.items():
        for kinds in '', listed:
            figures = mean_of([run(frames, kinds, seed) for seed in seeds])
            rows.append([name, kinds or 'none', *figures.values()])
    report([['Scene', 'Kinds', *figures], *rows])
    times(both['Rendered garden'][0])


if __name__ == '__main__':
    main()
