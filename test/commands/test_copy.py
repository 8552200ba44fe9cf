import threading

from support.scene import scene

from terrain_al import Session


def test_a_session_that_is_being_written_is_copied_whole(run, session, tmp_path):
    done, saved = threading.Event(), []

    def label(node):
        while not done.is_set():
            saved.append(node.teach(scene()[len(saved) % 8][0], len(saved) % 320, 200, 'ground'))

    with Session(session) as node:
        writer = threading.Thread(target=label, args=(node,))
        writer.start()
        try:
            for number in range(5):
                before = set(saved)
                run('copy', '--session', session, tmp_path / f'{number}.db')
                with Session(tmp_path / f'{number}.db') as copy:
                    assert before <= {label.id for label in copy.labels()}
        finally:
            done.set()
            writer.join()


def test_a_copy_overwrites_nothing_and_leaves_nothing_when_it_fails(run, session, tmp_path):
    assert 'exists' in run('copy', '--session', session, session, status=1)
    assert 'cannot write' in run('copy', '--session', session, tmp_path / 'no/copy.db', status=1)
    assert list(tmp_path.iterdir()) == [session]
