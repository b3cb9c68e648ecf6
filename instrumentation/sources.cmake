# What libvmpulse is made of.
set(sources
  catalog/catalog.cc
  segment/api.cc
  segment/arena.cc
  segment/cell_store.cc
  segment/family.cc
  segment/family_spec.cc
  segment/identity.cc
  segment/registry.cc
  segment/segment_file.cc
  segment/series_index.cc
  segment/shard_pool.cc
  segment/sweep.cc
  segment/updates.cc
  segment/writer.cc
  segment/writer_mutex.cc)
