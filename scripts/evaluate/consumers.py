"""Gives a file to the program that would read it in earnest, and returns that one's complaints.

It needs Debian's aapt, default-jdk-headless, epubcheck and LibreOffice.
"""

import re
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from translate.storage import xliff, xliff2

# It loads the bundle, and parses each pattern that has an argument.
JAVA = """
import java.io.*; import java.text.*; import java.util.*;
class Check { public static void main(String[] paths) throws Exception {
  var bundle = new PropertyResourceBundle(new FileInputStream(paths[0]));
  for (String key : bundle.keySet()) {
    String text = bundle.getString(key);
    if (!text.matches("(?s).*\\\\{\\\\d.*")) continue;
    try {
      System.out.println(key + new MessageFormat(text).getFormatsByArgumentIndex().length);
    } catch (IllegalArgumentException error) { System.out.println(key + " is malformed"); }
  } } }"""


def output_of(folder: Path, *command: str) -> str:
    run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
    return run.stdout + run.stderr


def complaints(format_name: str, suffix: str, data: bytes) -> Counter[str]:
    """A translation must have none that its source lacks."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = folder / ("res/values/strings.xml" if format_name == "android" else f"file{suffix}")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
        if format_name == "android":
            said = output_of(folder, "aapt2", "compile", "-o", ".", str(path.relative_to(folder)))
            return Counter(re.findall(r"(?:error|warn): .*", said))
        if format_name == "properties":
            (folder / "Check.java").write_text(JAVA)
            return Counter(output_of(folder, "java", "Check.java", path.name).splitlines())
        if format_name == "epub":
            said = output_of(folder, "java", "-jar", "/usr/share/java/epubcheck.jar", path.name)
            assert "Messages:" in said, said
            return Counter(re.findall(r"(?:FATAL|ERROR|WARNING)\(\w+-\d+\w?\)", said))
        if format_name in ("docx", "xlsx", "pptx", "odf"):
            profile = f"-env:UserInstallation=file://{tempfile.gettempdir()}/regard-soffice"
            output_of(folder, "soffice", profile, "--headless", "--convert-to", "pdf", path.name)
            return Counter([] if (folder / "file.pdf").exists() else ["LibreOffice cannot open it"])
        if format_name == "xliff":
            reader = xliff2.Xliff2File if b"xliff:document:2" in data else xliff.xlifffile
            return Counter([f"{len(reader.parsestring(data).units)} units"])
    return Counter()
