"""Hand the requirements and entry points in settings.ini to setuptools."""

from configparser import ConfigParser

from setuptools import find_packages, setup

parser = ConfigParser(default_section="")
parser.read("settings.ini", encoding="utf-8")
settings = parser["DEFAULT"]

setup(
    packages=find_packages(include=["taco", "taco.*"]),
    package_data={"taco": ["py.typed", "__init__.pyi"]},
    keywords=settings["keywords"].split(),
    install_requires=settings["requirements"].split(),
    extras_require={name: packages.split() for name, packages in parser["extras"].items()},
    entry_points={"console_scripts": settings["console_scripts"].split(), "nbdev": ["taco=taco._modidx:d"]},
)
