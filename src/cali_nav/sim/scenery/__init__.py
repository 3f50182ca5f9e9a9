"""The meshes and textures that make a scene look like a forest."""
