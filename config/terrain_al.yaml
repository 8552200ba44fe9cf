# Parameters of terrain_node, with their defaults. Copy this file, uncomment what you change, and
# pass it as params_file. A learning parameter that is set here replaces the session file's.
# `make docs` writes this file from the declarations.
/**/terrain_al:
  ros__parameters:
    ## The node

    # The recipe, which also sets kernel, lambda1, lambda2 and svm_c (default, paper).
    # preset: 'default'

    # The file that keeps the labels; if empty, one per namespace under the ROS home.
    # session: ''

    # Configure and activate without a lifecycle manager.
    # autostart: true

    # The names of several cameras, as in [front, rear]; each has its own topics.
    # cameras: ''

    # Read the image topic, or its /compressed topic (raw, compressed).
    # image_transport: 'raw'

    # Use depth or points once they come, wait for them from the start, or ignore them (auto,
    # always, never).
    # use_depth: 'auto'

    # The robot labels for itself, from depth and where it drove.
    # self_teach: false

    # Seconds without a frame before the camera is reported silent (0.1 to 600).
    frame_timeout: 2.0

    # Megabytes of recent frames kept for the teach topics to point into (1 to 4096).
    # teach_memory: 40

    ## Learning

    # The method that chooses the questions (npdod, random, margin, aod, dod, eod, ted, laprdd,
    # npaod, npeod, npgod, npiod).
    # selector: 'npdod'

    # The kernel of the design (linear, gaussian, polynomial, sigmoid).
    # kernel: 'gaussian'

    # A projection of the descriptors before the SVM (none, lsbfe, bfe).
    # projection: 'none'

    # The robot's own body in the frame, as [[x, y], ...] in fractions of its width and height, or a
    # list of such polygons.
    # body: ''

    # Kinds of ground with their costs from 0 to 99, as in [path=0, lawn=40].
    # kinds: ''

    # Seeds the sampling of windows (0 to 2147483647).
    # seed: 0

    # How many questions are open at once (1 to 100).
    # batch_size: 5

    # The most windows that the pool holds (200 to 200000).
    # pool_size: 6000

    # Neighbours that reconstruct a window in NPDOD (1 to 100).
    # n_neighbors: 10

    # The weight of the neighbourhood term in NPDOD (0 to 1000000).
    # lambda1: 0.001

    # The weight of the ridge term in NPDOD (1e-09 to 1000000).
    # lambda2: 0.04

    # The SVM's penalty on a misclassified label (0.001 to 10000).
    # svm_c: 10.0

    ## Scan and grid

    # The level frame of the scan and the grid.
    # base_frame: 'base_link'

    # The z of the ground in base_frame (m) (-10 to 10).
    # ground_z: 0.0

    # How far the scan reaches (m); if 0, about 7 times the camera's height (0 to 100).
    # range_max: 0.0

    # The radius of a circle about base_frame's origin that the robot covers (m) (0 to 10).
    # robot.radius: 0.0

    # With depth, what hangs higher than this does not block (m) (0.05 to 10).
    # robot.height: 1.5

    # With depth, the highest step that it can climb (m) (0.01 to 1).
    # robot.step: 0.05

    # With depth, the steepest slope that it can climb (rad) (0.02 to 1).
    # robot.slope: 0.26

    # With depth, it drives through what looks like ground and is at most this tall (m) (0 to 3).
    # robot.grass: 0.0

    # With depth, ground that falls out of sight within this range is a drop (m) (0 to 8).
    # robot.drop_range: 3.2

    # Height of the lens above the ground (m); if 0, the mount comes from TF or depth (0 to 10).
    # camera.height: 0.0

    # Tilt of the camera (rad); down is positive (-1.6 to 1.6).
    # camera.pitch: 0.0

    # Roll (rad); its right side down is positive (-3.2 to 3.2).
    # camera.roll: 0.0

    # Heading in base_frame (rad); left is positive (-3.2 to 3.2).
    # camera.yaw: 0.0

    # Distance ahead of base_frame's origin (m) (-10 to 10).
    # camera.x: 0.0

    # Distance to the left of base_frame's origin (m) (-10 to 10).
    # camera.y: 0.0

    # Whether the frames are raw or rectified; auto looks for "rect" in the name of the topic (auto,
    # raw, rectified).
    # camera.image: 'auto'

    ## The web console

    # Serve the web console; its address is in the log.
    # console: false

    # Address that the console listens on; 0.0.0.0 opens it to every network.
    # console_host: '127.0.0.1'

    # The console's port; 0 takes any free one (0 to 65535).
    # console_port: 8470
