import stat

from terrain_al import Session
from terrain_al.console.token import load_token


def test_the_token_survives_a_restart_in_a_private_file_outside_the_session(tmp_path):
    path = tmp_path / 'new folder' / 'field.db'
    token = load_token(path)
    Session(path).close()
    assert load_token(path) == token
    assert len(token) == 32
    assert stat.S_IMODE((path.parent / 'field.db.token').stat().st_mode) == 0o600
    assert token.encode() not in path.read_bytes()


def test_no_two_sessions_share_a_token(tmp_path):
    paths = [tmp_path / 'a.db', tmp_path / 'b.db', None, None]
    assert len({load_token(path) for path in paths}) == 4


def test_an_empty_or_damaged_token_file_is_replaced(tmp_path):
    load_token(tmp_path / 'a.db')
    for content in (b'', b'short', b'\xff' * 32):
        (tmp_path / 'a.db.token').write_bytes(content)
        token = load_token(tmp_path / 'a.db')
        assert len(token) == 32
        assert load_token(tmp_path / 'a.db') == token


def test_a_token_that_others_could_read_is_replaced(tmp_path):
    token = load_token(tmp_path / 'a.db')
    (tmp_path / 'a.db.token').chmod(0o644)
    assert load_token(tmp_path / 'a.db') != token
    assert stat.S_IMODE((tmp_path / 'a.db.token').stat().st_mode) == 0o600


def test_a_folder_that_cannot_be_written_gives_a_token_and_a_warning(tmp_path, caplog):
    (tmp_path / 'file').touch()  # Unlike permissions, this stops root too.
    token = load_token(tmp_path / 'file' / 'a.db')
    assert len(token) == 32
    assert 'will change at the next start' in caplog.text
    assert token not in caplog.text
