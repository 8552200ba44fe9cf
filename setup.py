"""For colcon and pip alike. The version, description, maintainer and licence are package.xml's."""

from glob import glob
from pathlib import Path
from xml.etree import ElementTree

from setuptools import find_packages, setup

HERE = Path(__file__).parent
MANIFEST = ElementTree.parse(HERE / 'package.xml').getroot()

# From 1.65, Playwright sends a command that Firefox ESR 153 does not know.
TEST_TOOLS = ['hypothesis', 'playwright<1.65', 'psutil', 'pytest']

setup(
    name='terrain_al',
    version=MANIFEST.findtext('version'),
    description=MANIFEST.findtext('description'),
    maintainer=MANIFEST.findtext('maintainer'),
    maintainer_email=MANIFEST.find('maintainer').get('email'),
    license=MANIFEST.findtext('license'),
    packages=find_packages(include=['terrain_al', 'terrain_al.*']),
    package_data={
        'terrain_al': ['py.typed', 'features/network.onnx'],
        'terrain_al.console': ['static/*'],
    },
    data_files=[
        ('share/ament_index/resource_index/packages', ['resource/terrain_al']),
        ('share/terrain_al', ['package.xml']),
        ('share/terrain_al/launch', glob('launch/*.launch.py')),
        ('share/terrain_al/config', glob('config/*')),
    ],
    python_requires='>=3.10',  # Humble's.
    zip_safe=False,
    install_requires=[
        'aiohttp>=3.8',
        'joblib',
        'matplotlib>=3.5',
        'numpy>=1.21',
        'onnxruntime',  # Without it, as on a robot that has only apt, OpenCV does its job.
        'opencv-python-headless>=4.5.4',
        'pillow>=9.0',
        'pyyaml>=5.4',
        'qrcode>=7.3',
        'rosbags>=0.11',
        'scikit-learn>=0.23',
        'scipy>=1.8',
        'tqdm',
    ],
    extras_require={
        'ros': ['ros-rclpy[fastrtps]==7.1.6', 'ros-common-interfaces==5.3.6'],
        'test': TEST_TOOLS,
        'lint': ['mypy', 'ruff', 'types-PyYAML'],
        'training': ['onnx', 'torch>=2.9', 'transformers'],
        # Patchwork++ has no wheels for a newer Python, and its own build downloads Eigen.
        'benchmarks': [*TEST_TOOLS, 'pypatchworkpp; python_version < "3.14"', 'scikit-activeml'],
    },
    entry_points={
        'console_scripts': [
            'terrain-al = terrain_al.cli:main',
            'terrain_node = terrain_al.ros.__main__:terrain_node',
            'replay_node = terrain_al.ros.__main__:replay_node',
            'operator_node = terrain_al.ros.__main__:operator_node',
        ]
    },
)
