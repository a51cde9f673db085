"""Common words and their opposites, model-written."""

from collections.abc import Collection
from functools import cache
from itertools import product

from trainer.findings.points.passages import stem

Opposites = Collection[frozenset[str]]  # pairs of stems
# In each entry, the words before the slash are opposites of those after it.
_ENTRIES = """
good,decent,fine/bad,evil,wicked highest,greatest/lowest higher,greater/lower more/less,fewer
many,numerous,countless/few wealthy,prosperous/penniless,needy rotten,decayed,rancid/wholesome
moldy,mouldy/spotless quickly,rapidly,swiftly/slowly,gradually
increased,rose/decreased,dropped,declined increase,rise/decrease,decline
increases,rises/decreases,drops increasing,rising/decreasing,falling grew,expanded/shrank
grow,expand/shrink grows,expands/shrinks growing,expanding/shrinking
ended,terminated/prolonged,extended end,terminate/prolong,extend before/after earlier,sooner/later
early/late always,constantly/never,rarely often,frequently,usually/seldom,rarely
everyone,everybody/nobody everything/nothing something/nothing someone,somebody/nobody
everywhere/nowhere single,sole/double,multiple strength,might/weakness
important,vital,essential/unimportant,trivial big,huge,enormous/tiny,little bigger,greater/tinier
better,nicer/worse same,identical/different similar,alike/different,dissimilar
remove,extract/add,insert removed,extracted/added,inserted removing/adding
pity,sympathy/contempt,scorn happy,glad,cheerful/unhappy,sad,miserable happiness,joy/misery,sadness
easy,effortless/hard,difficult easier/harder loyal,faithful/disloyal,unfaithful
success,triumph/failure,defeat successful/unsuccessful succeeded/failed succeed/fail
followed,obeyed/ignored,defied follow,obey/ignore,defy following,obeying/ignoring,defying
perfect,ideal,flawless/flawed,imperfect hot/cold hotter,warmer/colder,cooler warm/cool
heated,warmed/cooled,chilled heat/cool heats,warms/cools,chills wet,damp,moist/dry dark/light,bright
darker,dimmer/lighter,brighter darkest/lightest,brightest heavy/light heavier/lighter
heaviest/lightest long,lengthy/short,brief longer/shorter longest/shortest tall/short
wide,broad/narrow wider,broader/narrower thick/thin thicker/thinner deep/shallow deeper/shallower
loud,noisy/quiet,silent louder/quieter,softer hard,tough/soft harder,tougher/softer tight/loose
tighter/looser rough/smooth sharp/blunt full/empty filled/emptied open/closed,shut
opened/closed,shut opens/closes inside,within/outside up/down upward/downward uphill/downhill
over/under front/back forward/backward north/south east/west near,close/far,distant
closer,nearer/farther,further toward,towards/against together/apart,separately
include,contain/exclude,lack included,contained/excluded,lacked includes,contains/excludes,lacks
including/excluding push/pull pushes/pulls pushed/pulled attract/repel attracts/repels float/sink
floats/sinks absorb/reflect absorbs/reflects absorbed/reflected melt,thaw/freeze melts/freezes
melted,thawed/froze evaporates/condenses evaporate/condense evaporation/condensation dissolve/settle
dissolves/settles dissolved/settled solid/liquid conductor/insulator positive/negative
connected,linked,attached/separated,disconnected connect,link,attach/separate,disconnect
complete,whole/incomplete,partial completely,entirely,totally/partly,hardly present/absent gain/lose
gains/loses gained,acquired/lost won/lost win/lose winner/loser given/denied send/receive
sent/received paid/withheld pay/withhold keep,retain/discard kept,retained/discarded,abandoned
keeping/discarding save/waste saved/wasted help,aid,assist/hinder,harm
helped,aided,assisted/hindered,harmed helps,aids/hinders,harms protect,defend,guard/attack,endanger
protected,defended/attacked,endangered protecting,defending/attacking
build,construct/destroy,demolish built,constructed/destroyed,demolished
building,constructing/destroying create,produce/destroy created,produced/destroyed
creates,produces/destroys cause,trigger/prevent causes,triggers/prevents caused,triggered/prevented
allow,permit/forbid,ban allowed,permitted/forbidden,banned allows,permits/prevents,blocks
accept/reject,refuse accepted/rejected,refused agree/disagree agreed/disagreed support,back/oppose
supported,backed/opposed encouraged,urged/discouraged encourage/discourage
praised,admired/criticized,mocked respected,honored/despised,scorned respect/disrespect
trusted/distrusted,suspected trust/distrust remember,recall/forget remembered,recalled/forgot
able/unable possible/impossible likely,probable/unlikely known/unknown aware/unaware equal/unequal
fair,just/unfair,unjust legal,lawful/illegal honest,truthful/dishonest true,correct/false,incorrect
right,correct/wrong real,genuine/fake safe,harmless/dangerous,unsafe safety/danger
healthy/sick,unhealthy,ill useful,helpful/useless valuable,precious/worthless
cheap,inexpensive/expensive,costly cheaper/dearer common,usual,ordinary/rare,unusual
normal/abnormal,strange popular/unpopular famous,renowned/obscure public/private
free/enslaved,captive freedom,liberty/slavery strict,stern,harsh/lenient,relaxed
kind,gentle/cruel,brutal polite/rude brave/cowardly proud/ashamed calm/angry,furious peace/war
peaceful/violent friend,ally/enemy,foe friends,allies/enemies,foes friendly/hostile hero/villain
innocent/guilty wise,clever,smart/foolish,stupid educated/uneducated,ignorant careful/careless
carefully/carelessly active/passive,idle busy/idle excited,eager,enthusiastic/bored,reluctant
interested/uninterested interesting/boring motivated/unmotivated motivation/apathy
discipline,order/chaos,disorder organized,orderly/disorganized,chaotic united/divided unity/division
major,main,chief/minor majority/minority maximum/minimum plenty/little
enough,sufficient/insufficient abundant,plentiful/scarce surplus/shortage profit/loss
advantage,benefit/disadvantage,drawback reward/punishment rewarded/punished pleasure/pain
pleasant,nice/unpleasant,nasty beautiful,lovely/ugly,hideous sweet/sour,bitter
tasty,delicious/disgusting,revolting edible/inedible pure/impure,contaminated ancient/modern
young/elderly younger/elder past/future permanent,lasting/temporary begin,commence/cease
beginning,opening/ending,conclusion arrive/depart arrived/departed enter/exit entered/exited
appear/disappear,vanish appeared/disappeared,vanished found,discovered/lost find,discover/lose
raise,lift/lower raised,lifted/lowered spread/faded spreading/fading
mixed,blended,combined/separated collected,gathered/scattered collect,gather/scatter
hired,recruited/dismissed,fired recruit,hire/dismiss,expel recruiting/expelling imported/exported
natural/artificial wild/tame visible/invisible clear,obvious/unclear,vague clearly,obviously/vaguely
certain,sure/uncertain,unsure necessary,needed,required/unnecessary,optional willing/unwilling
deliberately,purposely/accidentally suddenly,abruptly/gradually immediately,instantly/eventually
tragic/comic tragedy/comedy virtuous,moral/immoral,corrupt virtue/vice worthy/unworthy
deserved,merited/undeserved,unmerited noble/lowly divine/mortal supreme,ultimate/limited
satisfy,please/offend satisfies,pleases/offends inspire,arouse,excite/suppress,stifle
inspires,arouses/suppresses stable,steady/unstable balanced/unbalanced
fixed,repaired,mended/broke,damaged fix,repair/break,damage survive/perish survived/perished
thrived,flourished/struggled day/night summer/winter morning/evening urban/rural local/foreign
top/bottom high/low upper/lower most/least rich,wealthy/poor spoiled,rotten,stale/fresh
old/new,young dirty,filthy,moldy,mouldy/clean fast,quick,rapid/slow faster,quicker/slower
improved,better/worsened,worse joined/left,quit stopped,ended,halted/continued stop,end/continue
started,began/finished,ended,stopped first/last all,every/no,none simple/complex,complicated
strong,powerful/weak,powerless stronger/weaker strongest/weakest large,big,huge/small,tiny
larger,bigger/smaller largest,biggest/smallest best/worst above/below hide,conceal/reveal sell/buy
sold/bought fear/courage misfortune/success skilled/unskilled superior/inferior dead/living,alive
died/lived,survived liked,loved/hated,disliked believed/doubted rise,rising/fall,falling rose/fell
"""


@cache
def known_opposites() -> frozenset[frozenset[str]]:
    entries = ([side.split(",") for side in entry.split("/")] for entry in _ENTRIES.split())
    return frozenset(frozenset(map(stem, pair)) for sides in entries for pair in product(*sides))
