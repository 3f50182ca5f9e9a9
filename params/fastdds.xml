<?xml version="1.0"?>
<!-- Fast DDS's own 0.5 MB of shared memory overflows with two cost images, and listeners then
     lose most of them. No UDP transport is defined: one would override the discovery range. -->
<profiles xmlns="http://www.eprosima.com">
  <transport_descriptors>
    <transport_descriptor>
      <transport_id>roomy</transport_id>
      <type>SHM</type>
      <segment_size>8388608</segment_size>
    </transport_descriptor>
  </transport_descriptors>
  <participant profile_name="cali_nav" is_default_profile="true">
    <rtps>
      <userTransports><transport_id>roomy</transport_id></userTransports>
    </rtps>
  </participant>
</profiles>
