package spare;

/**
 * A class with so many supertypes that their Class objects outweigh a block of the heap. A full heap frees room by the
 * block, so only the thaw of such a class is sure to run out of it midway.
 */
public final class Wide implements A, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P {}

interface A extends A0,A1,A2,A3,A4,A5,A6,A7,A8,A9,A10,A11,A12,A13,A14,A15,A16,A17,A18,A19,A20,A21,A22,A23,A24,A25,A26,A27,A28,A29,A30,A31 {}
interface A0 {} interface A1 {} interface A2 {} interface A3 {} interface A4 {} interface A5 {} interface A6 {} interface A7 {}
interface A8 {} interface A9 {} interface A10 {} interface A11 {} interface A12 {} interface A13 {} interface A14 {} interface A15 {}
interface A16 {} interface A17 {} interface A18 {} interface A19 {} interface A20 {} interface A21 {} interface A22 {} interface A23 {}
interface A24 {} interface A25 {} interface A26 {} interface A27 {} interface A28 {} interface A29 {} interface A30 {} interface A31 {}
interface B extends B0,B1,B2,B3,B4,B5,B6,B7,B8,B9,B10,B11,B12,B13,B14,B15,B16,B17,B18,B19,B20,B21,B22,B23,B24,B25,B26,B27,B28,B29,B30,B31 {}
interface B0 {} interface B1 {} interface B2 {} interface B3 {} interface B4 {} interface B5 {} interface B6 {} interface B7 {}
interface B8 {} interface B9 {} interface B10 {} interface B11 {} interface B12 {} interface B13 {} interface B14 {} interface B15 {}
interface B16 {} interface B17 {} interface B18 {} interface B19 {} interface B20 {} interface B21 {} interface B22 {} interface B23 {}
interface B24 {} interface B25 {} interface B26 {} interface B27 {} interface B28 {} interface B29 {} interface B30 {} interface B31 {}
interface C extends C0,C1,C2,C3,C4,C5,C6,C7,C8,C9,C10,C11,C12,C13,C14,C15,C16,C17,C18,C19,C20,C21,C22,C23,C24,C25,C26,C27,C28,C29,C30,C31 {}
interface C0 {} interface C1 {} interface C2 {} interface C3 {} interface C4 {} interface C5 {} interface C6 {} interface C7 {}
interface C8 {} interface C9 {} interface C10 {} interface C11 {} interface C12 {} interface C13 {} interface C14 {} interface C15 {}
interface C16 {} interface C17 {} interface C18 {} interface C19 {} interface C20 {} interface C21 {} interface C22 {} interface C23 {}
interface C24 {} interface C25 {} interface C26 {} interface C27 {} interface C28 {} interface C29 {} interface C30 {} interface C31 {}
interface D extends D0,D1,D2,D3,D4,D5,D6,D7,D8,D9,D10,D11,D12,D13,D14,D15,D16,D17,D18,D19,D20,D21,D22,D23,D24,D25,D26,D27,D28,D29,D30,D31 {}
interface D0 {} interface D1 {} interface D2 {} interface D3 {} interface D4 {} interface D5 {} interface D6 {} interface D7 {}
interface D8 {} interface D9 {} interface D10 {} interface D11 {} interface D12 {} interface D13 {} interface D14 {} interface D15 {}
interface D16 {} interface D17 {} interface D18 {} interface D19 {} interface D20 {} interface D21 {} interface D22 {} interface D23 {}
interface D24 {} interface D25 {} interface D26 {} interface D27 {} interface D28 {} interface D29 {} interface D30 {} interface D31 {}
interface E extends E0,E1,E2,E3,E4,E5,E6,E7,E8,E9,E10,E11,E12,E13,E14,E15,E16,E17,E18,E19,E20,E21,E22,E23,E24,E25,E26,E27,E28,E29,E30,E31 {}
interface E0 {} interface E1 {} interface E2 {} interface E3 {} interface E4 {} interface E5 {} interface E6 {} interface E7 {}
interface E8 {} interface E9 {} interface E10 {} interface E11 {} interface E12 {} interface E13 {} interface E14 {} interface E15 {}
interface E16 {} interface E17 {} interface E18 {} interface E19 {} interface E20 {} interface E21 {} interface E22 {} interface E23 {}
interface E24 {} interface E25 {} interface E26 {} interface E27 {} interface E28 {} interface E29 {} interface E30 {} interface E31 {}
interface F extends F0,F1,F2,F3,F4,F5,F6,F7,F8,F9,F10,F11,F12,F13,F14,F15,F16,F17,F18,F19,F20,F21,F22,F23,F24,F25,F26,F27,F28,F29,F30,F31 {}
interface F0 {} interface F1 {} interface F2 {} interface F3 {} interface F4 {} interface F5 {} interface F6 {} interface F7 {}
interface F8 {} interface F9 {} interface F10 {} interface F11 {} interface F12 {} interface F13 {} interface F14 {} interface F15 {}
interface F16 {} interface F17 {} interface F18 {} interface F19 {} interface F20 {} interface F21 {} interface F22 {} interface F23 {}
interface F24 {} interface F25 {} interface F26 {} interface F27 {} interface F28 {} interface F29 {} interface F30 {} interface F31 {}
interface G extends G0,G1,G2,G3,G4,G5,G6,G7,G8,G9,G10,G11,G12,G13,G14,G15,G16,G17,G18,G19,G20,G21,G22,G23,G24,G25,G26,G27,G28,G29,G30,G31 {}
interface G0 {} interface G1 {} interface G2 {} interface G3 {} interface G4 {} interface G5 {} interface G6 {} interface G7 {}
interface G8 {} interface G9 {} interface G10 {} interface G11 {} interface G12 {} interface G13 {} interface G14 {} interface G15 {}
interface G16 {} interface G17 {} interface G18 {} interface G19 {} interface G20 {} interface G21 {} interface G22 {} interface G23 {}
interface G24 {} interface G25 {} interface G26 {} interface G27 {} interface G28 {} interface G29 {} interface G30 {} interface G31 {}
interface H extends H0,H1,H2,H3,H4,H5,H6,H7,H8,H9,H10,H11,H12,H13,H14,H15,H16,H17,H18,H19,H20,H21,H22,H23,H24,H25,H26,H27,H28,H29,H30,H31 {}
interface H0 {} interface H1 {} interface H2 {} interface H3 {} interface H4 {} interface H5 {} interface H6 {} interface H7 {}
interface H8 {} interface H9 {} interface H10 {} interface H11 {} interface H12 {} interface H13 {} interface H14 {} interface H15 {}
interface H16 {} interface H17 {} interface H18 {} interface H19 {} interface H20 {} interface H21 {} interface H22 {} interface H23 {}
interface H24 {} interface H25 {} interface H26 {} interface H27 {} interface H28 {} interface H29 {} interface H30 {} interface H31 {}
interface I extends I0,I1,I2,I3,I4,I5,I6,I7,I8,I9,I10,I11,I12,I13,I14,I15,I16,I17,I18,I19,I20,I21,I22,I23,I24,I25,I26,I27,I28,I29,I30,I31 {}
interface I0 {} interface I1 {} interface I2 {} interface I3 {} interface I4 {} interface I5 {} interface I6 {} interface I7 {}
interface I8 {} interface I9 {} interface I10 {} interface I11 {} interface I12 {} interface I13 {} interface I14 {} interface I15 {}
interface I16 {} interface I17 {} interface I18 {} interface I19 {} interface I20 {} interface I21 {} interface I22 {} interface I23 {}
interface I24 {} interface I25 {} interface I26 {} interface I27 {} interface I28 {} interface I29 {} interface I30 {} interface I31 {}
interface J extends J0,J1,J2,J3,J4,J5,J6,J7,J8,J9,J10,J11,J12,J13,J14,J15,J16,J17,J18,J19,J20,J21,J22,J23,J24,J25,J26,J27,J28,J29,J30,J31 {}
interface J0 {} interface J1 {} interface J2 {} interface J3 {} interface J4 {} interface J5 {} interface J6 {} interface J7 {}
interface J8 {} interface J9 {} interface J10 {} interface J11 {} interface J12 {} interface J13 {} interface J14 {} interface J15 {}
interface J16 {} interface J17 {} interface J18 {} interface J19 {} interface J20 {} interface J21 {} interface J22 {} interface J23 {}
interface J24 {} interface J25 {} interface J26 {} interface J27 {} interface J28 {} interface J29 {} interface J30 {} interface J31 {}
interface K extends K0,K1,K2,K3,K4,K5,K6,K7,K8,K9,K10,K11,K12,K13,K14,K15,K16,K17,K18,K19,K20,K21,K22,K23,K24,K25,K26,K27,K28,K29,K30,K31 {}
interface K0 {} interface K1 {} interface K2 {} interface K3 {} interface K4 {} interface K5 {} interface K6 {} interface K7 {}
interface K8 {} interface K9 {} interface K10 {} interface K11 {} interface K12 {} interface K13 {} interface K14 {} interface K15 {}
interface K16 {} interface K17 {} interface K18 {} interface K19 {} interface K20 {} interface K21 {} interface K22 {} interface K23 {}
interface K24 {} interface K25 {} interface K26 {} interface K27 {} interface K28 {} interface K29 {} interface K30 {} interface K31 {}
interface L extends L0,L1,L2,L3,L4,L5,L6,L7,L8,L9,L10,L11,L12,L13,L14,L15,L16,L17,L18,L19,L20,L21,L22,L23,L24,L25,L26,L27,L28,L29,L30,L31 {}
interface L0 {} interface L1 {} interface L2 {} interface L3 {} interface L4 {} interface L5 {} interface L6 {} interface L7 {}
interface L8 {} interface L9 {} interface L10 {} interface L11 {} interface L12 {} interface L13 {} interface L14 {} interface L15 {}
interface L16 {} interface L17 {} interface L18 {} interface L19 {} interface L20 {} interface L21 {} interface L22 {} interface L23 {}
interface L24 {} interface L25 {} interface L26 {} interface L27 {} interface L28 {} interface L29 {} interface L30 {} interface L31 {}
interface M extends M0,M1,M2,M3,M4,M5,M6,M7,M8,M9,M10,M11,M12,M13,M14,M15,M16,M17,M18,M19,M20,M21,M22,M23,M24,M25,M26,M27,M28,M29,M30,M31 {}
interface M0 {} interface M1 {} interface M2 {} interface M3 {} interface M4 {} interface M5 {} interface M6 {} interface M7 {}
interface M8 {} interface M9 {} interface M10 {} interface M11 {} interface M12 {} interface M13 {} interface M14 {} interface M15 {}
interface M16 {} interface M17 {} interface M18 {} interface M19 {} interface M20 {} interface M21 {} interface M22 {} interface M23 {}
interface M24 {} interface M25 {} interface M26 {} interface M27 {} interface M28 {} interface M29 {} interface M30 {} interface M31 {}
interface N extends N0,N1,N2,N3,N4,N5,N6,N7,N8,N9,N10,N11,N12,N13,N14,N15,N16,N17,N18,N19,N20,N21,N22,N23,N24,N25,N26,N27,N28,N29,N30,N31 {}
interface N0 {} interface N1 {} interface N2 {} interface N3 {} interface N4 {} interface N5 {} interface N6 {} interface N7 {}
interface N8 {} interface N9 {} interface N10 {} interface N11 {} interface N12 {} interface N13 {} interface N14 {} interface N15 {}
interface N16 {} interface N17 {} interface N18 {} interface N19 {} interface N20 {} interface N21 {} interface N22 {} interface N23 {}
interface N24 {} interface N25 {} interface N26 {} interface N27 {} interface N28 {} interface N29 {} interface N30 {} interface N31 {}
interface O extends O0,O1,O2,O3,O4,O5,O6,O7,O8,O9,O10,O11,O12,O13,O14,O15,O16,O17,O18,O19,O20,O21,O22,O23,O24,O25,O26,O27,O28,O29,O30,O31 {}
interface O0 {} interface O1 {} interface O2 {} interface O3 {} interface O4 {} interface O5 {} interface O6 {} interface O7 {}
interface O8 {} interface O9 {} interface O10 {} interface O11 {} interface O12 {} interface O13 {} interface O14 {} interface O15 {}
interface O16 {} interface O17 {} interface O18 {} interface O19 {} interface O20 {} interface O21 {} interface O22 {} interface O23 {}
interface O24 {} interface O25 {} interface O26 {} interface O27 {} interface O28 {} interface O29 {} interface O30 {} interface O31 {}
interface P extends P0,P1,P2,P3,P4,P5,P6,P7,P8,P9,P10,P11,P12,P13,P14,P15,P16,P17,P18,P19,P20,P21,P22,P23,P24,P25,P26,P27,P28,P29,P30,P31 {}
interface P0 {} interface P1 {} interface P2 {} interface P3 {} interface P4 {} interface P5 {} interface P6 {} interface P7 {}
interface P8 {} interface P9 {} interface P10 {} interface P11 {} interface P12 {} interface P13 {} interface P14 {} interface P15 {}
interface P16 {} interface P17 {} interface P18 {} interface P19 {} interface P20 {} interface P21 {} interface P22 {} interface P23 {}
interface P24 {} interface P25 {} interface P26 {} interface P27 {} interface P28 {} interface P29 {} interface P30 {} interface P31 {}
