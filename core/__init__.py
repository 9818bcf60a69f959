"""Arrays, images and values. Needs numpy and OpenImageIO only, and loads neither until asked."""
