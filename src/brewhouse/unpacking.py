"""Private: unpacks a file of a zip that may come from anyone."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile


def read_member(packed: ZipFile, name: str) -> bytes:
    """Never unpacks more than the file's stated size, which the caller has checked."""
    member = packed.getinfo(name)
    # zipfile unpacks the other methods with no bound, whatever size is asked for.
    if member.compress_type not in (ZIP_STORED, ZIP_DEFLATED):
        raise BadZipFile("Only the usual method of compression, deflate, is read.")
    with packed.open(member) as file:
        return file.read(member.file_size)
