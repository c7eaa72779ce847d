# Published peaks of one device as the driver shows it (MI250 and MI250X: one GCD).
#   pattern     matches the driver's name. Without one the names must be equal, but for the maker and the size of memory.
#               Of several cards that match, the one with the device's SMs and memory counts, and else the first.
#   memory_gbs  GB/s of its memory. link_gbs is its link to the host, and peer_gbs all its links to other GPUs (NVLink or
#               Infinity Fabric), each in one direction. A card that needs a bridge for those has none here.
#   tflops      dense, at boost clock, with FP32 accumulation; int8 is in TOP/s, and AMD's fp32 is the matrix rate.
#               A missing rate means no matrix hardware for the type.
#   boost_mhz   in place of tflops: the rates are then those of its architecture in devices.yaml, at this clock.
#   unchecked   what was recalled or derived, and not confirmed.
# The makers' documents were read through quotations of them. peer_gbs is from the Machine Learning Engineering Open Book
# and press reports. The cards of one line each are from the TechPowerUp GPU database.
cards:
  - name: GB300
    pattern: '\bGB300\b'
    architecture: "10.3"
    sm_count: 152
    memory_gb: 288
    memory_gbs: 8000
    l2_mb: 126
    link_gbs: 450
    peer_gbs: 900
    tflops: {fp64: 1.39, fp64_tensor: 1.39, fp32: 83, tf32: 1250, fp16: 2500, bf16: 2500, fp8: 5000, int8: 165}
    sources: [torchtitan peak table, Glenn Lockwood notes on B300, published device query]
    unchecked: [l2_mb, link_gbs, tflops.fp64, tflops.fp64_tensor, tflops.fp32, tflops.tf32, tflops.int8]
  - name: GB200
    pattern: '\bGB200\b'
    architecture: "10.0"
    sm_count: 152
    memory_gb: 186
    memory_gbs: 8000
    l2_mb: 126
    link_gbs: 450
    peer_gbs: 900
    tflops: {fp64: 40, fp64_tensor: 40, fp32: 80, tf32: 1250, fp16: 2500, bf16: 2500, fp8: 5000, int8: 5000}
    sources: [NVIDIA Blackwell datasheet, NVIDIA Blackwell Tuning Guide, published device query]
    unchecked: [link_gbs]
  - name: B300
    pattern: '\bB300\b'
    architecture: "10.3"
    sm_count: 148
    memory_gb: 288
    memory_gbs: 8000
    l2_mb: 126
    link_gbs: 128
    peer_gbs: 900
    tflops: {fp64: 1.25, fp64_tensor: 1.25, fp32: 75, tf32: 1125, fp16: 2250, bf16: 2250, fp8: 4500, int8: 153}
    sources: [NVIDIA HGX platform specifications, Glenn Lockwood notes on B300, TechPowerUp GPU database]
    unchecked: [l2_mb, link_gbs, tflops.int8]
  - name: B200
    pattern: '\bB200\b'
    architecture: "10.0"
    sm_count: 148
    memory_gb: 180
    memory_gbs: 7700
    l2_mb: 126
    link_gbs: 64
    peer_gbs: 900
    tflops: {fp64: 37, fp64_tensor: 37, fp32: 75, tf32: 1125, fp16: 2250, bf16: 2250, fp8: 4500, int8: 4500}
    sources: [NVIDIA Blackwell datasheet, NVIDIA HGX platform specifications, TechPowerUp GPU database]
    unchecked: [l2_mb]
  - name: GH200 144GB
    pattern: '\bGH200 144G'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 144
    memory_gbs: 4900
    l2_mb: 60
    link_gbs: 450
    peer_gbs: 450
    tflops: {fp64: 33.5, fp64_tensor: 67, fp32: 67, tf32: 495, fp16: 989, bf16: 989, fp8: 1979, int8: 1979}
    sources: [Machine Learning Engineering Open Book]
    unchecked: [sm_count, memory_gbs, l2_mb, tflops]
  - name: GH200
    pattern: '\bGH200\b'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 96
    memory_gbs: 4000
    l2_mb: 60
    link_gbs: 450
    peer_gbs: 450
    tflops: {fp64: 33.5, fp64_tensor: 67, fp32: 67, tf32: 495, fp16: 989, bf16: 989, fp8: 1979, int8: 1979}
    sources: [Machine Learning Engineering Open Book, published device query]
    unchecked: [l2_mb, tflops.fp64_tensor, tflops.tf32, tflops.fp16, tflops.bf16, tflops.fp8, tflops.int8]
  - name: H200 NVL
    pattern: '\bH200[ -]NVL'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 141
    memory_gbs: 4800
    l2_mb: 60
    link_gbs: 64
    tflops: {fp64: 30, fp64_tensor: 60, fp32: 60, tf32: 418, fp16: 835, bf16: 835, fp8: 1671, int8: 1671}
    sources: [NVIDIA H200 product page, TechPowerUp GPU database]
    unchecked: [l2_mb, tflops.fp64_tensor, tflops.tf32, tflops.int8]
  - name: H200 SXM
    pattern: '\bH200\b(?![ -]NVL)'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 141
    memory_gbs: 4800
    l2_mb: 60
    link_gbs: 64
    peer_gbs: 450
    tflops: {fp64: 33.5, fp64_tensor: 67, fp32: 67, tf32: 495, fp16: 989, bf16: 989, fp8: 1979, int8: 1979}
    sources: [NVIDIA H200 product page, gpumap tables (lamonoai), published device query]
  - name: H100 NVL
    pattern: '\bH100[ -]NVL'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 94
    memory_gbs: 3900
    l2_mb: 60
    link_gbs: 64
    tflops: {fp64: 30, fp64_tensor: 60, fp32: 60, tf32: 418, fp16: 835, bf16: 835, fp8: 1671, int8: 1671}
    sources: [NVIDIA H100 product page, TechPowerUp GPU database]
    unchecked: [l2_mb, tflops.fp64_tensor, tflops.tf32, tflops.int8]
  - name: H100 PCIe
    pattern: '\bH100[ -]PCIe'
    architecture: "9.0"
    sm_count: 114
    memory_gb: 80
    memory_gbs: 2039
    l2_mb: 50
    link_gbs: 64
    tflops: {fp64: 25.6, fp64_tensor: 51.2, fp32: 51.2, tf32: 378, fp16: 756, bf16: 756, fp8: 1513, int8: 1513}
    sources: [NVIDIA H100 Tensor Core GPU Architecture whitepaper, TechPowerUp GPU database]
  - name: H100 SXM
    pattern: '\bH100[ -](80GB HBM3|SXM)'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 80
    memory_gbs: 3350
    l2_mb: 50
    link_gbs: 64
    peer_gbs: 450
    tflops: {fp64: 33.5, fp64_tensor: 67, fp32: 67, tf32: 495, fp16: 989, bf16: 989, fp8: 1979, int8: 1979}
    sources: [NVIDIA H100 Tensor Core GPU Architecture whitepaper, TechPowerUp GPU database]
  - name: H800 PCIe
    pattern: '\bH800[ -]PCIe'
    architecture: "9.0"
    sm_count: 114
    memory_gb: 80
    memory_gbs: 2039
    l2_mb: 50
    link_gbs: 64
    tflops: {fp64: 0.8, fp64_tensor: 0.8, fp32: 51.2, tf32: 378, fp16: 756, bf16: 756, fp8: 1513, int8: 1513}
    sources: [TechPowerUp GPU database]
    unchecked: [tflops.fp64, tflops.fp64_tensor, tflops.tf32, tflops.fp16, tflops.bf16, tflops.fp8, tflops.int8]
  - name: H800 SXM
    pattern: '\bH800$'
    architecture: "9.0"
    sm_count: 132
    memory_gb: 80
    memory_gbs: 3350
    l2_mb: 50
    link_gbs: 64
    peer_gbs: 200
    tflops: {fp64: 1, fp64_tensor: 1, fp32: 67, tf32: 495, fp16: 989, bf16: 989, fp8: 1979, int8: 1979}
    sources: [TechPowerUp GPU database]
    unchecked: [tflops.fp64, tflops.fp64_tensor, tflops.fp32, tflops.tf32, tflops.int8]
  - name: H20-3e
    pattern: '\bH20-3e\b'
    architecture: "9.0"
    sm_count: 78
    memory_gb: 141
    memory_gbs: 4800
    l2_mb: 60
    link_gbs: 64
    peer_gbs: 450
    tflops: {fp64: 1, fp64_tensor: 1, fp32: 44, tf32: 74, fp16: 148, bf16: 148, fp8: 296, int8: 296}
    sources: [community specification tables]
    unchecked: [peer_gbs, sm_count, l2_mb, link_gbs, tflops.fp64, tflops.fp64_tensor, tflops.fp32, tflops.tf32, tflops.fp8]
  - name: H20
    architecture: "9.0"
    sm_count: 78
    memory_gb: 96
    memory_gbs: 4000
    l2_mb: 60
    link_gbs: 64
    peer_gbs: 450
    tflops: {fp64: 1, fp64_tensor: 1, fp32: 44, tf32: 74, fp16: 148, bf16: 148, fp8: 296, int8: 296}
    sources: [torchtitan peak table, gpumap tables (lamonoai), press reports, published device query]
    unchecked: [link_gbs, tflops.fp64_tensor]
  - name: A100 SXM 80GB
    pattern: '(\bA100-SXM4?-80GB|\bPG509-210\b)'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 80
    memory_gbs: 2039
    l2_mb: 40
    link_gbs: 32
    peer_gbs: 300
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [NVIDIA A100 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A100 SXM 40GB
    pattern: '(\bA100-SXM4?-40GB|\bPG509-200\b)'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 40
    memory_gbs: 1555
    l2_mb: 40
    link_gbs: 32
    peer_gbs: 300
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [NVIDIA A100 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A100 PCIe 80GB
    pattern: '\bA100[ -](80GB PCIe|PCIe-80GB)'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 80
    memory_gbs: 1935
    l2_mb: 40
    link_gbs: 32
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [NVIDIA A100 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A100 PCIe 40GB
    pattern: '\bA100-PCIe-40GB'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 40
    memory_gbs: 1555
    l2_mb: 40
    link_gbs: 32
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [NVIDIA A100 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A800 SXM 80GB
    pattern: '\bA800-SXM4?-80GB'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 80
    memory_gbs: 2039
    l2_mb: 40
    link_gbs: 32
    peer_gbs: 200
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [TechPowerUp GPU database, hmc-tech GPU tables]
    unchecked: [peer_gbs]
  - name: A800 PCIe 80GB
    pattern: '\bA800[ -](80GB PCIe|PCIe-80GB)'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 80
    memory_gbs: 1935
    l2_mb: 40
    link_gbs: 32
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [TechPowerUp GPU database, hmc-tech GPU tables]
    unchecked: [l2_mb]
  - name: A800 40GB
    pattern: '\bA800[ -](PCIe-|SXM4-)?40GB'
    architecture: "8.0"
    sm_count: 108
    memory_gb: 40
    memory_gbs: 1555
    l2_mb: 40
    link_gbs: 32
    tflops: {fp64: 9.7, fp64_tensor: 19.5, fp32: 19.5, tf32: 156, fp16: 312, bf16: 312, int8: 624}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A30
    architecture: "8.0"
    sm_count: 56
    memory_gb: 24
    memory_gbs: 933
    l2_mb: 24
    link_gbs: 32
    tflops: {fp64: 5.2, fp64_tensor: 10.3, fp32: 10.3, tf32: 82, fp16: 165, bf16: 165, int8: 330}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A40
    architecture: "8.6"
    sm_count: 84
    memory_gb: 48
    memory_gbs: 696
    l2_mb: 6
    link_gbs: 32
    tflops: {fp64: 0.585, fp32: 37.4, tf32: 74.8, fp16: 149.7, bf16: 149.7, int8: 299.3}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: A10G
    architecture: "8.6"
    sm_count: 80
    memory_gb: 24
    memory_gbs: 600
    l2_mb: 6
    link_gbs: 32
    tflops: {fp64: 0.547, fp32: 35, tf32: 35, fp16: 70, bf16: 70, int8: 140}
    sources: [NVIDIA A10G datasheet (AWS), TechPowerUp GPU database, published device query]
    unchecked: [tflops.fp64, tflops.fp32, tflops.tf32]
  - name: A10
    architecture: "8.6"
    sm_count: 72
    memory_gb: 24
    memory_gbs: 600
    l2_mb: 6
    link_gbs: 32
    tflops: {fp64: 0.488, fp32: 31.2, tf32: 62.5, fp16: 125, bf16: 125, int8: 250}
    sources: [NVIDIA A10 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: L40S
    architecture: "8.9"
    sm_count: 142
    memory_gb: 48
    memory_gbs: 864
    l2_mb: 96
    link_gbs: 32
    tflops: {fp64: 1.43, fp32: 91.6, tf32: 183, fp16: 362, bf16: 362, fp8: 733, int8: 733}
    sources: [NVIDIA L40S datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: L40
    architecture: "8.9"
    sm_count: 142
    memory_gb: 48
    memory_gbs: 864
    l2_mb: 96
    link_gbs: 32
    tflops: {fp64: 1.41, fp32: 90.5, tf32: 90.5, fp16: 181, bf16: 181, fp8: 362, int8: 362}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: L20
    architecture: "8.9"
    sm_count: 92
    memory_gb: 48
    memory_gbs: 864
    link_gbs: 32
    tflops: {fp64: 0.927, fp32: 59.8, tf32: 59.8, fp16: 119.5, bf16: 119.5, fp8: 239, int8: 239}
    sources: [TechPowerUp GPU database, RecIS peak table]
    unchecked: [tflops.tf32, tflops.fp8]
  - name: L4
    architecture: "8.9"
    sm_count: 58
    memory_gb: 24
    memory_gbs: 300
    l2_mb: 48
    link_gbs: 32
    tflops: {fp64: 0.473, fp32: 30.3, tf32: 60, fp16: 121, bf16: 121, fp8: 242, int8: 242}
    sources: [NVIDIA L4 datasheet, TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: T4
    pattern: '\bT4G?$'
    architecture: "7.5"
    sm_count: 40
    memory_gb: 16
    memory_gbs: 320
    l2_mb: 4
    link_gbs: 16
    tflops: {fp64: 0.254, fp32: 8.1, fp16: 65, int8: 130}
    sources: [NVIDIA T4 datasheet, TechPowerUp GPU database]
  - name: V100S
    pattern: '\bV100S-PCIe'
    architecture: "7.0"
    sm_count: 80
    memory_gb: 32
    memory_gbs: 1134
    l2_mb: 6
    link_gbs: 16
    tflops: {fp64: 8.2, fp32: 16.4, fp16: 130}
    sources: [NVIDIA V100 datasheet, TechPowerUp GPU database]
  - name: V100 SXM2 32GB
    pattern: '\bV100-SXM2-32GB$'
    architecture: "7.0"
    sm_count: 80
    memory_gb: 32
    memory_gbs: 900
    l2_mb: 6
    link_gbs: 16
    peer_gbs: 150
    tflops: {fp64: 7.8, fp32: 15.7, fp16: 125}
    sources: [NVIDIA V100 datasheet, TechPowerUp GPU database]
  - name: V100 SXM2 16GB
    pattern: '\bV100-SXM2(-16GB)?$'  # nvprof's text cuts the name
    architecture: "7.0"
    sm_count: 80
    memory_gb: 16
    memory_gbs: 900
    l2_mb: 6
    link_gbs: 16
    peer_gbs: 150
    tflops: {fp64: 7.8, fp32: 15.7, fp16: 125}
    sources: [NVIDIA V100 datasheet, TechPowerUp GPU database]
  - name: V100 PCIe 32GB
    pattern: '\bV100-PCIe-32GB'
    architecture: "7.0"
    sm_count: 80
    memory_gb: 32
    memory_gbs: 900
    l2_mb: 6
    link_gbs: 16
    tflops: {fp64: 7, fp32: 14, fp16: 112}
    sources: [NVIDIA V100 datasheet, TechPowerUp GPU database]
  - name: V100 PCIe 16GB
    pattern: '\bV100-PCIe(-16GB|$)'
    architecture: "7.0"
    sm_count: 80
    memory_gb: 16
    memory_gbs: 900
    l2_mb: 6
    link_gbs: 16
    tflops: {fp64: 7, fp32: 14, fp16: 112}
    sources: [NVIDIA V100 datasheet, TechPowerUp GPU database]
  - name: P100 SXM2
    pattern: '\bP100-SXM2'
    architecture: "6.0"
    sm_count: 56
    memory_gb: 16
    memory_gbs: 732
    l2_mb: 4
    link_gbs: 16
    peer_gbs: 80
    tflops: {fp64: 5.3, fp32: 10.6, fp16: 21.2}
    sources: [TechPowerUp GPU database]
    unchecked: [tflops.fp16]
  - name: P100 PCIe 16GB
    pattern: '\bP100-PCIe(-16GB|$)'
    architecture: "6.0"
    sm_count: 56
    memory_gb: 16
    memory_gbs: 732
    l2_mb: 4
    link_gbs: 16
    tflops: {fp64: 4.7, fp32: 9.3, fp16: 18.7}
    sources: [NVIDIA Tesla P100 PCIe datasheet, TechPowerUp GPU database]
  - name: P100 PCIe 12GB
    pattern: '\bP100-PCIe-12GB'
    architecture: "6.0"
    sm_count: 56
    memory_gb: 12
    memory_gbs: 549
    l2_mb: 3
    link_gbs: 16
    tflops: {fp64: 4.7, fp32: 9.3, fp16: 18.7}
    sources: [NVIDIA Tesla P100 PCIe datasheet, TechPowerUp GPU database]
  - name: RTX PRO 6000 Blackwell Max-Q
    pattern: 'RTX PRO 6000 Blackwell Max-Q'
    architecture: "12.0"
    sm_count: 188
    memory_gb: 96
    memory_gbs: 1792
    l2_mb: 128
    link_gbs: 64
    tflops: {fp64: 1.71, fp32: 109.7, tf32: 219.5, fp16: 438.9, bf16: 438.9, fp8: 877.9, int8: 877.9}
    sources: [NVIDIA RTX Blackwell PRO GPU Architecture whitepaper, TechPowerUp GPU database]
  - name: RTX PRO 6000 Blackwell Server
    architecture: "12.0"
    sm_count: 188
    memory_gb: 96
    memory_gbs: 1597
    l2_mb: 128
    link_gbs: 64
    tflops: {fp64: 1.88, fp32: 120, tf32: 240, fp16: 480, bf16: 480, fp8: 960, int8: 960}
    sources: [NVIDIA RTX PRO 6000 Server Edition datasheet, TechPowerUp GPU database]
    unchecked: [tflops.fp64, tflops.tf32, tflops.fp16, tflops.bf16, tflops.fp8, tflops.int8]
  - name: RTX PRO 6000 Blackwell Workstation
    architecture: "12.0"
    sm_count: 188
    memory_gb: 96
    memory_gbs: 1792
    l2_mb: 128
    link_gbs: 64
    tflops: {fp64: 1.97, fp32: 126, tf32: 251.9, fp16: 503.8, bf16: 503.8, fp8: 1007.6, int8: 1007.6}
    sources: [NVIDIA RTX Blackwell PRO GPU Architecture whitepaper, TechPowerUp GPU database]
  - name: RTX 6000 Ada
    architecture: "8.9"
    sm_count: 142
    memory_gb: 48
    memory_gbs: 960
    l2_mb: 96
    link_gbs: 32
    tflops: {fp64: 1.42, fp32: 91.1, tf32: 182.1, fp16: 364.2, bf16: 364.2, fp8: 728.5, int8: 728.5}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: RTX A6000
    architecture: "8.6"
    sm_count: 84
    memory_gb: 48
    memory_gbs: 768
    l2_mb: 6
    link_gbs: 32
    tflops: {fp64: 0.605, fp32: 38.7, tf32: 77.4, fp16: 154.8, bf16: 154.8, int8: 309.7}
    sources: [NVIDIA Ampere GA102 GPU Architecture whitepaper, TechPowerUp GPU database]
  - name: RTX A5000
    architecture: "8.6"
    sm_count: 64
    memory_gb: 24
    memory_gbs: 768
    l2_mb: 6
    link_gbs: 32
    tflops: {fp64: 0.434, fp32: 27.8, tf32: 55.5, fp16: 111.1, bf16: 111.1, int8: 222.2}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: RTX A4000
    architecture: "8.6"
    sm_count: 48
    memory_gb: 16
    memory_gbs: 448
    l2_mb: 4
    link_gbs: 32
    tflops: {fp64: 0.3, fp32: 19.2, tf32: 38.3, fp16: 76.7, bf16: 76.7, int8: 153.4}
    sources: [TechPowerUp GPU database, gpumap tables (lamonoai)]
  - name: MI355X
    pattern: '\bMI355X?\b'
    architecture: "gfx950"
    sm_count: 256
    memory_gb: 288
    memory_gbs: 8000
    link_gbs: 64
    peer_gbs: 538
    tflops: {fp64: 78.6, fp32: 157.3, fp16: 2500, bf16: 2500, fp8: 5000, int8: 5000}
    sources: [torchtitan peak table, TechPowerUp GPU database, AMD Instinct MI355X brochure]
    unchecked: [tflops.fp8, tflops.int8]
  - name: MI350X
    pattern: '\bMI350X?\b'
    architecture: "gfx950"
    sm_count: 256
    memory_gb: 288
    memory_gbs: 8000
    link_gbs: 64
    peer_gbs: 538
    tflops: {fp64: 72.1, fp32: 144.2, fp16: 2310, bf16: 2310, fp8: 4614, int8: 4614}
    sources: [PyTorch inductor device_info table, TechPowerUp GPU database]
  - name: MI325X
    pattern: '\bMI325X\b'
    architecture: "gfx942"
    sm_count: 304
    memory_gb: 256
    memory_gbs: 6000
    l2_mb: 32
    link_gbs: 64
    peer_gbs: 448
    tflops: {fp64: 81.7, fp64_tensor: 163.4, fp32: 163.4, tf32: 653.7, fp16: 1307.4, bf16: 1307.4, fp8: 2614.9, int8: 2614.9}
    sources: [ROCm GPU hardware specifications, AMD Instinct MI325X datasheet, TechPowerUp GPU database]
    unchecked: [tflops.fp64_tensor, tflops.fp32, tflops.tf32, tflops.int8]
  - name: MI300X
    pattern: '\bMI300X\b'
    architecture: "gfx942"
    sm_count: 304
    memory_gb: 192
    memory_gbs: 5300
    l2_mb: 32
    link_gbs: 64
    peer_gbs: 448
    tflops: {fp64: 81.7, fp64_tensor: 163.4, fp32: 163.4, tf32: 653.7, fp16: 1307.4, bf16: 1307.4, fp8: 2614.9, int8: 2614.9}
    sources: [ROCm GPU hardware specifications, ROCm MI300 series microarchitecture]
  - name: MI308X
    pattern: '\bMI308X\b'
    architecture: "gfx942"
    sm_count: 80
    memory_gb: 192
    memory_gbs: 5300
    link_gbs: 64
    peer_gbs: 448
    tflops: {fp32: 26, tf32: 102, fp16: 204, bf16: 204, fp8: 408, int8: 408}
    sources: [RecIS peak table, TechPowerUp GPU database]
    unchecked: [sm_count, memory_gbs, peer_gbs, tflops.tf32, tflops.fp8]
  - name: MI300A
    pattern: '\bMI300A\b'
    architecture: "gfx942"
    sm_count: 228
    memory_gb: 128
    memory_gbs: 5300
    l2_mb: 24
    link_gbs: 2650  # no link: the CPU shares this memory, so a copy is one read and one write of it
    tflops: {fp64: 61.3, fp64_tensor: 122.6, fp32: 122.6, tf32: 490.3, fp16: 980.6, bf16: 980.6, fp8: 1961.2, int8: 1961.2}
    sources: [ROCm GPU hardware specifications, PyTorch inductor device_info table]
    unchecked: [link_gbs, tflops.fp64]
  - name: MI250X
    pattern: '\bMI250X\b'  # some drivers say "MI250X/MI250" for both; the MI250 then shows 104 CUs
    architecture: "gfx90a"
    sm_count: 110
    memory_gb: 64
    memory_gbs: 1638
    l2_mb: 8
    link_gbs: 36
    peer_gbs: 350
    tflops: {fp64: 23.9, fp64_tensor: 47.9, fp32: 47.9, fp16: 191.5, bf16: 191.5, int8: 191.5}
    sources: [ROCm GPU hardware specifications, torchtitan peak table, Machine Learning Engineering Open Book, TechPowerUp GPU database]
    unchecked: [link_gbs, tflops.fp64_tensor, tflops.fp32]
  - name: MI250
    pattern: '\bMI250\b'
    architecture: "gfx90a"
    sm_count: 104
    memory_gb: 64
    memory_gbs: 1638
    l2_mb: 8
    link_gbs: 32
    tflops: {fp64: 22.6, fp64_tensor: 45.3, fp32: 45.3, fp16: 181, bf16: 181, int8: 181}
    sources: [ROCm GPU hardware specifications, ROCm MI250 microarchitecture, TechPowerUp GPU database]
  - name: MI210
    pattern: '\bMI210\b'
    architecture: "gfx90a"
    sm_count: 104
    memory_gb: 64
    memory_gbs: 1638
    l2_mb: 8
    link_gbs: 32
    tflops: {fp64: 22.6, fp64_tensor: 45.3, fp32: 45.3, fp16: 181, bf16: 181, int8: 181}
    sources: [ROCm GPU hardware specifications, PyTorch inductor device_info table, TechPowerUp GPU database]
  - name: MI100
    pattern: '\bMI100\b'
    architecture: "gfx908"
    sm_count: 120
    memory_gb: 32
    memory_gbs: 1229
    l2_mb: 8
    link_gbs: 32
    tflops: {fp64: 11.5, fp32: 46.1, fp16: 184.6, bf16: 92.3, int8: 184.6}
    sources: [ROCm GPU hardware specifications, ROCm MI100 microarchitecture]
    unchecked: [tflops.int8]
  # On Radeon cards the driver counts pairs of compute units.
  - name: RX 9070 XT
    architecture: "gfx1201"
    sm_count: 32
    memory_gb: 16
    memory_gbs: 640
    link_gbs: 64
    tflops: {fp32: 48.7, fp16: 195, bf16: 195, fp8: 389, int8: 389}
    sources: [TechPowerUp GPU database, press reports]
    unchecked: [sm_count, tflops.fp16, tflops.bf16, tflops.fp8]
  - name: AI PRO R9700
    architecture: "gfx1201"
    sm_count: 32
    memory_gb: 32
    memory_gbs: 640
    link_gbs: 64
    tflops: {fp32: 47.8, fp16: 191, bf16: 191, fp8: 383, int8: 383}
    sources: [TechPowerUp GPU database]
    unchecked: [sm_count, tflops.fp16, tflops.bf16, tflops.fp8, tflops.int8]
  - name: RX 7900 XTX
    architecture: "gfx1100"
    sm_count: 48
    memory_gb: 24
    memory_gbs: 960
    link_gbs: 32
    tflops: {fp32: 61.4, fp16: 122.9, bf16: 122.9, int8: 122.9}
    sources: [TechPowerUp GPU database, hmc-tech GPU tables]
    unchecked: [sm_count, tflops.bf16, tflops.int8]
  - name: PRO W7900
    architecture: "gfx1100"
    sm_count: 48
    memory_gb: 48
    memory_gbs: 864
    link_gbs: 32
    tflops: {fp32: 61.3, fp16: 122.6, bf16: 122.6, int8: 122.6}
    sources: [TechPowerUp GPU database]
    unchecked: [sm_count, tflops.bf16, tflops.int8]

  # Servers and workstations.
  - {name: GB10, architecture: "12.1", sm_count: 48, boost_mhz: 2418, memory_gb: 128, memory_gbs: 273, link_gbs: 64}
  - {name: RTX 6000D, architecture: "12.0", sm_count: 156, boost_mhz: 2430, memory_gb: 84, memory_gbs: 1570, link_gbs: 64}
  - {name: RTX PRO 5000 Blackwell, architecture: "12.0", sm_count: 110, boost_mhz: 2377, memory_gb: 48, memory_gbs: 1344, link_gbs: 64}
  - {name: RTX PRO 5000 72GB Blackwell, architecture: "12.0", sm_count: 110, boost_mhz: 2377, memory_gb: 72, memory_gbs: 1344, link_gbs: 64}
  - {name: RTX PRO 4500 Blackwell, architecture: "12.0", sm_count: 82, boost_mhz: 2407, memory_gb: 32, memory_gbs: 896, link_gbs: 64}
  - {name: RTX PRO 4000 Blackwell, architecture: "12.0", sm_count: 70, boost_mhz: 2055, memory_gb: 24, memory_gbs: 672, link_gbs: 64}
  - {name: RTX PRO 4000 Blackwell SFF, architecture: "12.0", sm_count: 70, boost_mhz: 1432, memory_gb: 24, memory_gbs: 432, link_gbs: 32}
  - {name: RTX PRO 2000 Blackwell, architecture: "12.0", sm_count: 34, boost_mhz: 1957, memory_gb: 16, memory_gbs: 288, link_gbs: 32}
  - {name: RTX 5880 Ada, architecture: "8.9", sm_count: 110, boost_mhz: 2460, memory_gb: 48, memory_gbs: 864, link_gbs: 32}
  - {name: RTX 5000 Ada, architecture: "8.9", sm_count: 100, boost_mhz: 2550, memory_gb: 32, memory_gbs: 576, link_gbs: 32}
  - {name: RTX 4500 Ada, architecture: "8.9", sm_count: 60, boost_mhz: 2580, memory_gb: 24, memory_gbs: 432, link_gbs: 32}
  - {name: RTX 4000 Ada, architecture: "8.9", sm_count: 48, boost_mhz: 2175, memory_gb: 20, memory_gbs: 360, link_gbs: 32}
  - {name: RTX 4000 SFF Ada, architecture: "8.9", sm_count: 48, boost_mhz: 1560, memory_gb: 20, memory_gbs: 280, link_gbs: 32}
  - {name: RTX 2000 Ada, architecture: "8.9", sm_count: 22, boost_mhz: 2130, memory_gb: 16, memory_gbs: 256, link_gbs: 16}
  - {name: A16, architecture: "8.6", sm_count: 10, boost_mhz: 1755, memory_gb: 16, memory_gbs: 200, link_gbs: 16}
  - {name: A2, architecture: "8.6", sm_count: 10, boost_mhz: 1770, memory_gb: 16, memory_gbs: 200, link_gbs: 16}
  - {name: RTX A5500, architecture: "8.6", sm_count: 80, boost_mhz: 1665, memory_gb: 24, memory_gbs: 768, link_gbs: 32}
  - {name: RTX A4500, architecture: "8.6", sm_count: 56, boost_mhz: 1650, memory_gb: 20, memory_gbs: 640, link_gbs: 32}
  - {name: RTX A2000, architecture: "8.6", sm_count: 26, boost_mhz: 1200, memory_gb: 6, memory_gbs: 288, link_gbs: 32}
  - {name: RTX A2000 12GB, architecture: "8.6", sm_count: 26, boost_mhz: 1200, memory_gb: 12, memory_gbs: 288, link_gbs: 32}
  - {name: RTX A1000, architecture: "8.6", sm_count: 18, boost_mhz: 1462, memory_gb: 8, memory_gbs: 192, link_gbs: 16}
  - {name: RTX A400, architecture: "8.6", sm_count: 6, boost_mhz: 1762, memory_gb: 4, memory_gbs: 96, link_gbs: 16}
  - {name: Quadro RTX 8000, architecture: "7.5", sm_count: 72, boost_mhz: 1770, memory_gb: 48, memory_gbs: 672, link_gbs: 16}
  - {name: Quadro RTX 6000, architecture: "7.5", sm_count: 72, boost_mhz: 1770, memory_gb: 24, memory_gbs: 672, link_gbs: 16}
  - {name: Quadro RTX 5000, architecture: "7.5", sm_count: 48, boost_mhz: 1815, memory_gb: 16, memory_gbs: 448, link_gbs: 16}
  - {name: Quadro RTX 4000, architecture: "7.5", sm_count: 36, boost_mhz: 1545, memory_gb: 8, memory_gbs: 416, link_gbs: 16}
  - {name: TITAN RTX, architecture: "7.5", sm_count: 72, boost_mhz: 1770, memory_gb: 24, memory_gbs: 672, link_gbs: 16}
  - {name: T1000, architecture: "7.5", sm_count: 14, boost_mhz: 1395, memory_gb: 4, memory_gbs: 160, link_gbs: 16}
  - {name: T600, architecture: "7.5", sm_count: 10, boost_mhz: 1335, memory_gb: 4, memory_gbs: 160, link_gbs: 16}
  - {name: T400, architecture: "7.5", sm_count: 6, boost_mhz: 1425, memory_gb: 2, memory_gbs: 80, link_gbs: 16}
  - {name: V100 SXM3 32GB, architecture: "7.0", sm_count: 80, boost_mhz: 1597, memory_gb: 32, memory_gbs: 981, link_gbs: 16}
  - {name: Quadro GV100, architecture: "7.0", sm_count: 80, boost_mhz: 1627, memory_gb: 32, memory_gbs: 868, link_gbs: 16}
  - {name: TITAN V, architecture: "7.0", sm_count: 80, boost_mhz: 1455, memory_gb: 12, memory_gbs: 651, link_gbs: 16}
  - {name: P40, architecture: "6.1", sm_count: 30, boost_mhz: 1531, memory_gb: 24, memory_gbs: 347, link_gbs: 16}
  - {name: P4, architecture: "6.1", sm_count: 20, boost_mhz: 1114, memory_gb: 8, memory_gbs: 192, link_gbs: 16}
  - {name: TITAN Xp, architecture: "6.1", sm_count: 30, boost_mhz: 1582, memory_gb: 12, memory_gbs: 548, link_gbs: 16}

  # GeForce.
  - {name: RTX 5090, architecture: "12.0", sm_count: 170, boost_mhz: 2407, memory_gb: 32, memory_gbs: 1792, link_gbs: 64}
  - {name: RTX 5090 D, architecture: "12.0", sm_count: 170, boost_mhz: 2407, memory_gb: 32, memory_gbs: 1792, link_gbs: 64}
  - {name: RTX 5090 D V2, architecture: "12.0", sm_count: 170, boost_mhz: 2407, memory_gb: 24, memory_gbs: 1344, link_gbs: 64}
  - {name: RTX 5080, architecture: "12.0", sm_count: 84, boost_mhz: 2617, memory_gb: 16, memory_gbs: 960, link_gbs: 64}
  - {name: RTX 5070 Ti, architecture: "12.0", sm_count: 70, boost_mhz: 2452, memory_gb: 16, memory_gbs: 896, link_gbs: 64}
  - {name: RTX 5070, architecture: "12.0", sm_count: 48, boost_mhz: 2512, memory_gb: 12, memory_gbs: 672, link_gbs: 64}
  - {name: RTX 5060 Ti 16GB, architecture: "12.0", sm_count: 36, boost_mhz: 2572, memory_gb: 16, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 5060 Ti 8GB, architecture: "12.0", sm_count: 36, boost_mhz: 2572, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 5060, architecture: "12.0", sm_count: 30, boost_mhz: 2497, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 5050, architecture: "12.0", sm_count: 20, boost_mhz: 2572, memory_gb: 8, memory_gbs: 320, link_gbs: 32}
  - {name: RTX 4090, architecture: "8.9", sm_count: 128, boost_mhz: 2520, memory_gb: 24, memory_gbs: 1008, link_gbs: 32}
  - {name: RTX 4090 D, architecture: "8.9", sm_count: 114, boost_mhz: 2520, memory_gb: 24, memory_gbs: 1008, link_gbs: 32}
  - {name: RTX 4080 SUPER, architecture: "8.9", sm_count: 80, boost_mhz: 2550, memory_gb: 16, memory_gbs: 736, link_gbs: 32}
  - {name: RTX 4080, architecture: "8.9", sm_count: 76, boost_mhz: 2505, memory_gb: 16, memory_gbs: 717, link_gbs: 32}
  - {name: RTX 4070 Ti SUPER, architecture: "8.9", sm_count: 66, boost_mhz: 2610, memory_gb: 16, memory_gbs: 672, link_gbs: 32}
  - {name: RTX 4070 Ti, architecture: "8.9", sm_count: 60, boost_mhz: 2610, memory_gb: 12, memory_gbs: 504, link_gbs: 32}
  - {name: RTX 4070 SUPER, architecture: "8.9", sm_count: 56, boost_mhz: 2475, memory_gb: 12, memory_gbs: 504, link_gbs: 32}
  - {name: RTX 4070, architecture: "8.9", sm_count: 46, boost_mhz: 2475, memory_gb: 12, memory_gbs: 504, link_gbs: 32}
  - {name: RTX 4060 Ti 16GB, architecture: "8.9", sm_count: 34, boost_mhz: 2535, memory_gb: 16, memory_gbs: 288, link_gbs: 16}
  - {name: RTX 4060 Ti 8GB, architecture: "8.9", sm_count: 34, boost_mhz: 2535, memory_gb: 8, memory_gbs: 288, link_gbs: 16}
  - {name: RTX 4060, architecture: "8.9", sm_count: 24, boost_mhz: 2460, memory_gb: 8, memory_gbs: 272, link_gbs: 16}
  - {name: RTX 3090 Ti, architecture: "8.6", sm_count: 84, boost_mhz: 1860, memory_gb: 24, memory_gbs: 1008, link_gbs: 32}
  - {name: RTX 3090, architecture: "8.6", sm_count: 82, boost_mhz: 1695, memory_gb: 24, memory_gbs: 936, link_gbs: 32}
  - {name: RTX 3080 Ti, architecture: "8.6", sm_count: 80, boost_mhz: 1665, memory_gb: 12, memory_gbs: 912, link_gbs: 32}
  - {name: RTX 3080, architecture: "8.6", sm_count: 68, boost_mhz: 1710, memory_gb: 10, memory_gbs: 760, link_gbs: 32}
  - {name: RTX 3080 12GB, architecture: "8.6", sm_count: 70, boost_mhz: 1710, memory_gb: 12, memory_gbs: 912, link_gbs: 32}
  - {name: RTX 3070 Ti, architecture: "8.6", sm_count: 48, boost_mhz: 1770, memory_gb: 8, memory_gbs: 608, link_gbs: 32}
  - {name: RTX 3070, architecture: "8.6", sm_count: 46, boost_mhz: 1725, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 3060 Ti, architecture: "8.6", sm_count: 38, boost_mhz: 1665, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 3060, architecture: "8.6", sm_count: 28, boost_mhz: 1777, memory_gb: 12, memory_gbs: 360, link_gbs: 32}
  - {name: RTX 3060 8GB, architecture: "8.6", sm_count: 28, boost_mhz: 1777, memory_gb: 8, memory_gbs: 240, link_gbs: 32}
  - {name: RTX 3050, architecture: "8.6", sm_count: 20, boost_mhz: 1777, memory_gb: 8, memory_gbs: 224, link_gbs: 16}
  - {name: RTX 3050 6GB, architecture: "8.6", sm_count: 18, boost_mhz: 1470, memory_gb: 6, memory_gbs: 168, link_gbs: 16}
  - {name: RTX 2080 Ti, architecture: "7.5", sm_count: 68, boost_mhz: 1545, memory_gb: 11, memory_gbs: 616, link_gbs: 16}
  - {name: RTX 2080 SUPER, architecture: "7.5", sm_count: 48, boost_mhz: 1815, memory_gb: 8, memory_gbs: 496, link_gbs: 16}
  - {name: RTX 2080, architecture: "7.5", sm_count: 46, boost_mhz: 1710, memory_gb: 8, memory_gbs: 448, link_gbs: 16}
  - {name: RTX 2070 SUPER, architecture: "7.5", sm_count: 40, boost_mhz: 1770, memory_gb: 8, memory_gbs: 448, link_gbs: 16}
  - {name: RTX 2070, architecture: "7.5", sm_count: 36, boost_mhz: 1620, memory_gb: 8, memory_gbs: 448, link_gbs: 16}
  - {name: RTX 2060 SUPER, architecture: "7.5", sm_count: 34, boost_mhz: 1650, memory_gb: 8, memory_gbs: 448, link_gbs: 16}
  - {name: RTX 2060, architecture: "7.5", sm_count: 30, boost_mhz: 1680, memory_gb: 6, memory_gbs: 336, link_gbs: 16}
  - {name: GTX 1660 Ti, architecture: "7.5", sm_count: 24, boost_mhz: 1770, memory_gb: 6, memory_gbs: 288, link_gbs: 16}
  - {name: GTX 1660 SUPER, architecture: "7.5", sm_count: 22, boost_mhz: 1785, memory_gb: 6, memory_gbs: 336, link_gbs: 16}
  - {name: GTX 1660, architecture: "7.5", sm_count: 22, boost_mhz: 1785, memory_gb: 6, memory_gbs: 192, link_gbs: 16}
  - {name: GTX 1650, architecture: "7.5", sm_count: 14, boost_mhz: 1665, memory_gb: 4, memory_gbs: 128, link_gbs: 16}
  - {name: GTX 1080 Ti, architecture: "6.1", sm_count: 28, boost_mhz: 1582, memory_gb: 11, memory_gbs: 484, link_gbs: 16}
  - {name: GTX 1080, architecture: "6.1", sm_count: 20, boost_mhz: 1733, memory_gb: 8, memory_gbs: 320, link_gbs: 16}
  - {name: GTX 1070, architecture: "6.1", sm_count: 15, boost_mhz: 1683, memory_gb: 8, memory_gbs: 256, link_gbs: 16}

  # Laptops. Their makers choose the power limit, and with it the clock, so their peaks count as assumed.
  - {name: RTX 5090 Laptop, architecture: "12.0", sm_count: 82, boost_mhz: 1515, memory_gb: 24, memory_gbs: 896, link_gbs: 64}
  - {name: RTX 5080 Laptop, architecture: "12.0", sm_count: 60, boost_mhz: 1500, memory_gb: 16, memory_gbs: 896, link_gbs: 64}
  - {name: RTX 5070 Ti Laptop, architecture: "12.0", sm_count: 46, boost_mhz: 1447, memory_gb: 12, memory_gbs: 672, link_gbs: 64}
  - {name: RTX 5070 Laptop, architecture: "12.0", sm_count: 36, boost_mhz: 1425, memory_gb: 8, memory_gbs: 384, link_gbs: 64}
  - {name: RTX 5060 Laptop, architecture: "12.0", sm_count: 26, boost_mhz: 1455, memory_gb: 8, memory_gbs: 384, link_gbs: 64}
  - {name: RTX 5050 Laptop, architecture: "12.0", sm_count: 20, boost_mhz: 1500, memory_gb: 8, memory_gbs: 384, link_gbs: 64}
  - {name: RTX 4090 Laptop, architecture: "8.9", sm_count: 76, boost_mhz: 1695, memory_gb: 16, memory_gbs: 576, link_gbs: 32}
  - {name: RTX 4080 Laptop, architecture: "8.9", sm_count: 58, boost_mhz: 1665, memory_gb: 12, memory_gbs: 432, link_gbs: 32}
  - {name: RTX 4070 Laptop, architecture: "8.9", sm_count: 36, boost_mhz: 1695, memory_gb: 8, memory_gbs: 256, link_gbs: 16}
  - {name: RTX 4060 Laptop, architecture: "8.9", sm_count: 24, boost_mhz: 1890, memory_gb: 8, memory_gbs: 256, link_gbs: 16}
  - {name: RTX 4050 Laptop, architecture: "8.9", sm_count: 20, boost_mhz: 1755, memory_gb: 6, memory_gbs: 192, link_gbs: 16}
  - {name: RTX 3080 Ti Laptop, architecture: "8.6", sm_count: 58, boost_mhz: 1260, memory_gb: 16, memory_gbs: 512, link_gbs: 32}
  - {name: RTX 3080 Laptop, architecture: "8.6", sm_count: 48, boost_mhz: 1545, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 3070 Ti Laptop, architecture: "8.6", sm_count: 46, boost_mhz: 1410, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 3070 Laptop, architecture: "8.6", sm_count: 40, boost_mhz: 1560, memory_gb: 8, memory_gbs: 448, link_gbs: 32}
  - {name: RTX 3060 Laptop, architecture: "8.6", sm_count: 30, boost_mhz: 1425, memory_gb: 6, memory_gbs: 336, link_gbs: 32}
  - {name: RTX 3050 Ti Laptop, architecture: "8.6", sm_count: 20, boost_mhz: 1035, memory_gb: 4, memory_gbs: 192, link_gbs: 16}
  - {name: RTX 3050 Laptop, architecture: "8.6", sm_count: 16, boost_mhz: 1343, memory_gb: 4, memory_gbs: 192, link_gbs: 16}
  - {name: RTX 5000 Ada Laptop, architecture: "8.9", sm_count: 76, boost_mhz: 2115, memory_gb: 16, memory_gbs: 576, link_gbs: 32}
  - {name: RTX 4000 Ada Laptop, architecture: "8.9", sm_count: 58, boost_mhz: 1665, memory_gb: 12, memory_gbs: 432, link_gbs: 32}
  - {name: RTX 3500 Ada Laptop, architecture: "8.9", sm_count: 40, boost_mhz: 1545, memory_gb: 12, memory_gbs: 432, link_gbs: 32}
  - {name: RTX 3000 Ada Laptop, architecture: "8.9", sm_count: 36, boost_mhz: 1695, memory_gb: 8, memory_gbs: 256, link_gbs: 32}
  - {name: RTX 2000 Ada Laptop, architecture: "8.9", sm_count: 24, boost_mhz: 2115, memory_gb: 8, memory_gbs: 256, link_gbs: 32}
  - {name: RTX 1000 Ada Laptop, architecture: "8.9", sm_count: 20, boost_mhz: 2025, memory_gb: 6, memory_gbs: 192, link_gbs: 16}
  - {name: RTX 500 Ada Laptop, architecture: "8.9", sm_count: 16, boost_mhz: 2025, memory_gb: 4, memory_gbs: 128, link_gbs: 16}
  - {name: RTX A5500 Laptop, architecture: "8.6", sm_count: 58, boost_mhz: 1500, memory_gb: 16, memory_gbs: 512, link_gbs: 32}
  - {name: RTX A5000 Laptop, architecture: "8.6", sm_count: 48, boost_mhz: 1575, memory_gb: 16, memory_gbs: 448, link_gbs: 32}
  - {name: RTX A4000 Laptop, architecture: "8.6", sm_count: 40, boost_mhz: 1680, memory_gb: 8, memory_gbs: 384, link_gbs: 32}
  - {name: RTX A3000 Laptop, architecture: "8.6", sm_count: 32, boost_mhz: 1230, memory_gb: 6, memory_gbs: 264, link_gbs: 32}
  - {name: RTX A2000 Laptop, architecture: "8.6", sm_count: 20, boost_mhz: 1687, memory_gb: 4, memory_gbs: 192, link_gbs: 32}
  - {name: RTX A1000 Laptop, architecture: "8.6", sm_count: 16, boost_mhz: 1140, memory_gb: 4, memory_gbs: 176, link_gbs: 16}
