# The peer's events in the writer benchmark. The type id stands for thread, category and name, and
# the event's timestamp is the start.
--- !<tag:barectf.org,2020/3/config>
trace:
  type:
    $include:
      - stdint.yaml
      - stdmisc.yaml
    native-byte-order: little-endian
    clock-types:
      default:
        $c-type: uint64_t
    data-stream-types:
      default:
        $is-default: true
        $default-clock-type-name: default
        event-record-types:
          complete0:
            payload-field-type:
              class: structure
              members:
                - end: uint64
          complete2:
            payload-field-type:
              class: structure
              members:
                - end: uint64
                - bytes: uint64
                - frame: uint64
          complete8:
            payload-field-type:
              class: structure
              members:
                - end: uint64
                - bytes: uint64
                - frame: uint64
                - x: uint64
                - y: uint64
                - width: uint64
                - height: uint64
                - layer: uint64
                - pass: uint64
          plain: {}
          with_id:
            payload-field-type:
              class: structure
              members:
                - ident: uint64
          counter:
            payload-field-type:
              class: structure
              members:
                - ident: uint64
                - value: int32
          text:
            payload-field-type:
              class: structure
              members:
                - path: string
          narrow3:
            payload-field-type:
              class: structure
              members:
                - x: int32
                - y: int32
                - z: int32
          wide3:
            payload-field-type:
              class: structure
              members:
                - x: uint64
                - y: uint64
                - z: uint64
